#include "device/blas.hpp"

#include <cublas_v2.h>
#include <fmt/core.h>

#include "device/shared_library.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::device {
namespace {

struct Functions {
  Functions() {
    const SharedLibrary library("cuBLAS", fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR),
                                "WORDWARP_CUBLAS", "give --kernel fused");
    library.find("cublasCreate_v2", create);
    library.find("cublasDestroy_v2", destroy);
    library.find("cublasSetStream_v2", set_stream);
    library.find("cublasSgemmStridedBatched", multiply);
    library.find("cublasGetStatusString", describe);
  }

  decltype(&cublasCreate_v2) create = nullptr;
  decltype(&cublasDestroy_v2) destroy = nullptr;
  decltype(&cublasSetStream_v2) set_stream = nullptr;
  decltype(&cublasSgemmStridedBatched) multiply = nullptr;
  decltype(&cublasGetStatusString) describe = nullptr;
};

const Functions& cublas() {
  static const Functions functions;
  return functions;
}

void check_status(cublasStatus_t status, std::string_view doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw DeviceError(
      fmt::format("cuBLAS failed while {}: {}; run `gpu_w2v selftest`, or give --kernel fused",
                  doing, cublas().describe(status)));
}

cublasHandle_t create_handle() {
  cublasHandle_t handle = nullptr;
  check_status(cublas().create(&handle), "starting");
  return handle;
}

cublasOperation_t operation_on(const MatrixBatch& matrices) {
  return matrices.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

}  // namespace

void Blas::require() { cublas(); }

Blas::Blas(const Stream& stream)
    : handle_(create_handle(), [](cublasHandle_t handle) { cublas().destroy(handle); }) {
  check_status(cublas().set_stream(handle_.get(), stream.handle()), "choosing its stream");
}

void Blas::multiply(const ProductShape& shape, const MatrixBatch& a, const MatrixBatch& b,
                    const MatrixBatch& c) const {
  const float one = 1;
  const float zero = 0;
  check_status(
      cublas().multiply(handle_.get(), operation_on(a), operation_on(b), shape.rows, shape.columns,
                        shape.depth, &one, a.data, a.leading, a.spacing, b.data, b.leading,
                        b.spacing, &zero, c.data, c.leading, c.spacing, shape.count),
      "multiplying matrices");
}

}  // namespace wordwarp::device
