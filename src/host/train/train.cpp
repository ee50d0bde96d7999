#include "wordwarp/train.hpp"

#include <fmt/core.h>

#include "base/context.hpp"
#include "corpus/corpus_data.hpp"
#include "device/choose.hpp"
#include "sync/communicator.hpp"
#include "train/check/step_check.hpp"
#include "train/checkpoint/start.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "train/options.hpp"
#include "train/run/driver.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

using training::Engine;
using training::Job;

/// Asking for the GPU's other kernel asks for a GPU, and for a profile for the CPU.
/// A rank gets its share of those named, or else of all that its node has.
std::vector<Gpu> gpus_for(const TrainOptions& options, bool repays_start_up,
                          const Context& context) {
  const bool wanted = options.kernel == Kernel::kGemm || (repays_start_up && !options.profile);
  std::vector<Gpu> gpus = device::choose_gpus(options.placement, wanted, context);
  if (context.ranks != nullptr && !gpus.empty()) {
    if (options.placement.devices.empty() && !options.placement.all_devices)
      gpus = device::choose_gpus({.all_devices = true}, true, context);
    gpus = context.ranks->node().own_cards(gpus);
  }
  if (options.kernel != Kernel::kGemm) return gpus;
  if (gpus.empty()) {
    base::tell(context, Severity::kNote, "--kernel gemm is ignored, as no GPU is usable");
  } else {
    training::require_cublas();
  }
  return gpus;
}

/// Whether the CPU would take longer than a GPU takes to start, which is about a second.
bool repays_gpu(const Job& job) {
  constexpr double kFlopsPerThreadSecond = 4e10;
  const double windows =
      static_cast<double>(job.tokens) * job.tables->kept_share() * job.options->epochs;
  // Ranks must all choose alike, whatever their threads.
  const sync::Communicator* ranks = sync::ranks_of(*job.context);
  const unsigned threads = ranks != nullptr ? ranks->size() : base::thread_count(*job.context);
  return windows * training::flops_per_window(*job.options) > 2 * kFlopsPerThreadSecond * threads;
}

void try_small_step(const Job& job, const Gpu& gpu) {
  const training::EngineFactory on_gpu = [&](const Job& any) {
    return training::make_cuda_engine(any, gpu);
  };
  const double difference =
      training::compare_small_step(*job.options, training::make_precise_cpu_engine, on_gpu);
  if (difference > training::kStepTolerance) {
    throw DeviceError(
        fmt::format("{} got a small trial step wrong, by {:.0f}% of the CPU's; run "
                    "`gpu_w2v selftest` and report its output, or give --backend cpu",
                    device::describe(gpu), 100 * difference));
  }
}

std::unique_ptr<Engine> start_engine(const Job& job) {
  const Placement& placement = job.options->placement;
  const Context& context = *job.context;
  const std::vector<Gpu> gpus = gpus_for(*job.options, repays_gpu(job), context);
  if (gpus.empty()) return training::make_cpu_engine(job);
  try {
    for (const Gpu& gpu : gpus) try_small_step(job, gpu);
    return training::make_cuda_engine(job, gpus);
  } catch (const Error& error) {
    if (placement.backend == Backend::kCuda) throw;
    base::tell(context, Severity::kWarning, fmt::format("running on the CPU: {}", error.what()));
    return training::make_cpu_engine(job);
  }
}

}  // namespace

void check(const TrainOptions& options) {
  training::check_options(options);
  gpus_for(options, false, {});
}

void check_checkpoints(const TrainOptions& options, const CorpusOptions& reading,
                       const Context& context) {
  training::check_start(options, reading, context);
}

void check_memory(const Corpus& corpus, const TrainOptions& options, const Context& context) {
  training::require_memory(options, corpus.vocabulary_size(), 0, context);
}

TrainResult train(const Corpus& corpus, const TrainOptions& options, const Context& context) {
  training::check_options(options);
  check_memory(corpus, options, context);
  const corpus::Shard& shard = corpus.data().shard;
  const sync::Communicator* ranks = sync::ranks_of(context);
  const base::Stretch all{0, shard.all_ids};
  if (shard.own != (ranks == nullptr ? all : all.part(ranks->rank(), ranks->size())))
    throw UsageError("a corpus must be read and trained by the same cluster, or by none");
  if (options.sync == Sync::kDownpour && ranks == nullptr)
    base::tell(context, Severity::kNote, "--sync downpour is ignored, as there is only one rank");
  return training::run_training(corpus, options, context, start_engine);
}

}  // namespace wordwarp
