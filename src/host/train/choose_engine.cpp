#include "train/choose_engine.hpp"

#include <fmt/core.h>

#include "device/choose.hpp"
#include "sync/communicator.hpp"
#include "train/check/step_check.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

double cpu_windows_per_second(const TrainOptions& options, const Context& context) {
  constexpr double kFlopsPerThreadSecond = 4e10;
  // Ranks must all choose alike, whatever their threads.
  const sync::Communicator* ranks = sync::ranks_of(context);
  const unsigned threads = ranks != nullptr ? ranks->size() : thread_count(context);
  return kFlopsPerThreadSecond * threads / flops_per_window(options);
}

/// A small corpus can have many epochs, and yet keep too few warps at work to beat the CPU.
bool repays_gpu(const Job& job) {
  const TrainOptions& options = *job.options;
  const double windows =
      static_cast<double>(job.tokens) * job.tables->kept_share() * options.epochs;
  if (!outlasts_gpu_start(options, windows, *job.context)) return false;
  const std::uint32_t warps = most_steps_in_flight(job.choosing(fastest_gpu_batching(options)));
  return 2 * warps * windows_per_warp_second(options) >
         cpu_windows_per_second(options, *job.context);
}

void try_small_step(const Job& job, const Gpu& gpu) {
  const EngineFactory on_gpu = [&](const Job& any) { return make_cuda_engine(any, gpu); };
  const double difference = compare_small_step(*job.options, make_precise_cpu_engine, on_gpu);
  if (difference > kStepTolerance) {
    throw DeviceError(
        fmt::format("{} got a small trial step wrong, by {:.0f}% of the CPU's; run "
                    "`gpu_w2v selftest` and report its output, or give --backend cpu",
                    device::describe(gpu), 100 * difference));
  }
}

}  // namespace

bool outlasts_gpu_start(const TrainOptions& options, double windows, const Context& context) {
  constexpr double kSeconds = 2;
  return windows > kSeconds * cpu_windows_per_second(options, context);
}

std::vector<Gpu> gpus_for(const TrainOptions& options, bool repays_start_up,
                          const Context& context) {
  const bool wanted = options.kernel == Kernel::kGemm ||
                      (repays_start_up && !options.profile && !options.reproducible);
  std::vector<Gpu> gpus = device::choose_gpus(options.placement, wanted, context);
  if (context.ranks != nullptr && !gpus.empty()) {
    if (options.placement.devices.empty() && !options.placement.all_devices)
      gpus = device::choose_gpus({.all_devices = true}, true, context);
    gpus = context.ranks->node().own_cards(gpus);
  }
  if (options.kernel != Kernel::kGemm) return gpus;
  if (gpus.empty()) {
    tell(context, Severity::kNote, "--kernel gemm is ignored, as no GPU is usable");
  } else {
    require_cublas();
  }
  return gpus;
}

std::unique_ptr<Engine> start_engine(const Job& job) {
  const Placement& placement = job.options->placement;
  const Context& context = *job.context;
  const std::vector<Gpu> gpus = gpus_for(*job.options, repays_gpu(job), context);
  if (gpus.empty()) return make_cpu_engine(job);
  try {
    for (const Gpu& gpu : gpus) try_small_step(job, gpu);
    return make_cuda_engine(job, gpus);
  } catch (const Error& error) {
    if (placement.backend == Backend::kCuda) throw;
    tell(context, Severity::kWarning, fmt::format("running on the CPU: {}", error.what()));
    return make_cpu_engine(job);
  }
}

}  // namespace wordwarp::training
