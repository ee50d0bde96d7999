#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "device/architectures.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// 0 if there is no driver.
int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

/// No driver and an old one give the same error, and differ in the driver's version.
std::string explain_no_gpus(cudaError_t error) {
  const int driver = driver_version();
  if (driver == 0 || error == cudaErrorStubLibrary) {
    return "no NVIDIA driver is installed";
  }
  if (error == cudaErrorInsufficientDriver) {
    return fmt::format(
        "the NVIDIA driver supports CUDA {} and this build needs {}; update the "
        "driver, or rebuild with an older toolkit",
        version_text(driver), version_text(CUDART_VERSION));
  }
  if (error == cudaSuccess || error == cudaErrorNoDevice) {
    return "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
  }
  return fmt::format("CUDA did not start ({}); check nvidia-smi", cudaGetErrorString(error));
}

Gpu describe_gpu(int id) {
  cudaDeviceProp properties{};
  if (const cudaError_t error = cudaGetDeviceProperties(&properties, id); error != cudaSuccess) {
    cudaGetLastError();  // Or CUB would report it as its own, on another GPU.
    return {.id = id, .name = "unknown", .obstacle = cudaGetErrorString(error)};
  }
  Gpu gpu{id,
          properties.name,
          properties.major,
          properties.minor,
          properties.multiProcessorCount,
          properties.totalGlobalMem};
  if (!device::has_code_for(WORDWARP_GPU_CODE, gpu.compute_major, gpu.compute_minor)) {
    const int architecture = (gpu.compute_major * 10) + gpu.compute_minor;
    gpu.obstacle =
        fmt::format("this build has no code for compute capability {}.{}; ", gpu.compute_major,
                    gpu.compute_minor) +
        (architecture < device::kOldestArchitecture
             ? "7.5 is the oldest supported"
             : fmt::format("rebuild with -DWORDWARP_GPU_ARCHITECTURES={}", architecture));
  }
  return gpu;
}

}  // namespace

GpuSurvey survey_gpus() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  GpuSurvey survey;
  if (error != cudaSuccess || count == 0) survey.obstacle = explain_no_gpus(error);
  if (driver_version() == 0 || error == cudaErrorStubLibrary || error == cudaErrorNoDevice)
    return survey;
  survey.software = fmt::format("CUDA runtime {}, driver for CUDA {}", version_text(CUDART_VERSION),
                                version_text(driver_version()));
  for (int id = 0; id < count; ++id) survey.gpus.push_back(describe_gpu(id));
  return survey;
}

}  // namespace wordwarp
