#include "wordwarp/train.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/context.hpp"
#include "base/format.hpp"
#include "base/machine.hpp"
#include "device/choose.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "train/driver.hpp"
#include "train/limits.hpp"
#include "train/step_check.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

using training::Engine;
using training::Job;

void check_range(std::string_view flag, int value, int most) {
  if (value >= 1 && value <= most) return;
  throw UsageError(fmt::format("{} must be from 1 to {}, not {}", flag, most, value));
}

void check_values(const TrainOptions& options) {
  check_range("--dim", options.dim, training::kMaxDim);
  check_range("--window", options.window, training::kMaxWindow);
  check_range("--negative", options.negative, training::kMaxNegative);
  check_range("--epochs", options.epochs, training::kMaxEpochs);
  if (std::isnan(options.sample) || options.sample < 0 || options.sample > 1) {
    throw UsageError(
        fmt::format("--sample must be from 0 (off) to 1, and is usually 1e-3 to 1e-5; "
                    "not {}",
                    options.sample));
  }
  const double alpha = options.effective_alpha();
  if (std::isnan(alpha) || alpha < 1e-12 || alpha > 1e4) {
    throw UsageError(fmt::format(
        "--alpha must be from 1e-12 to 10000, and is usually 0.025 to 0.05; not {}", alpha));
  }
}

/// Whether the CPU would take longer than a GPU takes to start, which is about a second.
bool repays_gpu(const Job& job) {
  constexpr double kFlopsPerThreadSecond = 4e10;
  const double windows =
      static_cast<double>(job.tokens) * job.tables->kept_share() * job.options->epochs;
  return windows * training::flops_per_window(*job.options) >
         2 * kFlopsPerThreadSecond * base::thread_count(*job.context);
}

std::unique_ptr<Engine> start_gpu(const Job& job, const Gpu& gpu) {
  const training::EngineFactory on_gpu = [&](const Job& any) {
    return training::make_cuda_engine(any, gpu);
  };
  const double difference =
      training::compare_small_step(*job.options, training::make_cpu_engine, on_gpu);
  if (difference > training::kStepTolerance) {
    throw DeviceError(
        fmt::format("{} got a small trial step wrong, by {:.0f}% of the CPU's; run "
                    "`gpu_w2v selftest` and report its output, or give --backend cpu",
                    device::describe(gpu), 100 * difference));
  }
  return on_gpu(job);
}

std::unique_ptr<Engine> start_engine(const Job& job) {
  const Placement& placement = job.options->placement;
  const Context& context = *job.context;
  const std::vector<Gpu> gpus = device::choose_gpus(placement, repays_gpu(job), context);
  if (gpus.empty()) return training::make_cpu_engine(job);
  device::note_if_several(gpus, context);
  try {
    return start_gpu(job, gpus[0]);
  } catch (const Error& error) {
    if (placement.backend == Backend::kCuda) throw;
    base::tell(context, Severity::kWarning, fmt::format("running on the CPU: {}", error.what()));
    return training::make_cpu_engine(job);
  }
}

}  // namespace

void check(const TrainOptions& options) {
  check_values(options);
  device::choose_gpus(options.placement, false, {});
}

void check_memory(const Corpus& corpus, const TrainOptions& options) {
  const std::size_t words = corpus.vocabulary_size();
  constexpr std::uint64_t kTableBytesPerWord = 64;
  const std::uint64_t needed =
      words * ((2 * base::Matrix::stride_for(options.dim) * sizeof(float)) + kTableBytesPerWord);
  const std::uint64_t available = base::available_memory_bytes();
  if (needed <= available) return;
  throw MemoryError(
      fmt::format("the model needs {} for {} of {} dimensions, and {} of memory is "
                  "available; raise --min-count or lower --dim",
                  base::format_bytes(needed), base::count_of(words, "word"), options.dim,
                  base::format_bytes(available)));
}

TrainResult train(const Corpus& corpus, const TrainOptions& options, const Context& context) {
  check_values(options);
  check_memory(corpus, options);
  return training::run_training(corpus, options, context, start_engine);
}

}  // namespace wordwarp
