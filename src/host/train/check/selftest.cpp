#include "train/check/selftest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/context.hpp"
#include "base/simd.hpp"
#include "corpus/synthetic.hpp"
#include "train/check/step_check.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "train/options.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::training {
namespace {

constexpr int kNegatives = 8;  // More than a kernel holds at once.

/// Between them they run every model, loss and batching.
std::vector<TrainOptions> algorithms() {
  std::vector<TrainOptions> all{
      {.model = Model::kSkipGram, .negative = kNegatives},
      {.model = Model::kCbow, .negative = kNegatives},
      {.model = Model::kCwindow, .negative = kNegatives},
      {.model = Model::kStructured, .negative = kNegatives},
      {.negative = kNegatives, .batching = Batching::kPair},
      {.negative = kNegatives, .batching = Batching::kTile},
      {.subwords = SubwordOptions(), .batching = Batching::kTile},
      {.model = Model::kCbow, .negative = kNegatives, .batching = Batching::kPool}};
  for (const Model model : {Model::kSkipGram, Model::kCbow}) {
    all.push_back({.model = model, .negative = 0, .hierarchical_softmax = true});
    all.push_back({.model = model, .hierarchical_softmax = true, .subwords = SubwordOptions()});
    all.push_back({.model = model, .negative = kNegatives, .batching = Batching::kCombined});
  }
  // `kAuto` would choose differently on each back end.
  for (TrainOptions& options : all) {
    if (options.batching == Batching::kAuto) options.batching = Batching::kWindow;
  }
  return all;
}

/// The same algorithms, and their gemm versions if cuBLAS is there.
std::vector<TrainOptions> gpu_algorithms(const Context& context) {
  std::vector<TrainOptions> all = algorithms();
  try {
    require_cublas();
  } catch (const DeviceError& error) {
    tell(context, Severity::kWarning, fmt::format("skipped the gemm kernels: {}", error.what()));
    return all;
  }
  for (TrainOptions options : algorithms()) {
    options.kernel = Kernel::kGemm;
    if (!has_position_blocks(options) && !has_targets_by_pair(options) &&
        options.batching != Batching::kTile)
      all.push_back(options);
  }
  return all;
}

EngineFactory cpu_with(const std::string& target) {
  return [target](const Job& job) {
    use_simd_target(target);
    return make_cpu_engine(job);
  };
}

/// Trains, and then merges with a made-up replica whose changes are twice its own.
class MergingEngine final : public Engine {
 public:
  MergingEngine(const Job& job, std::unique_ptr<Engine> engine)
      : engine_(std::move(engine)),
        shape_(job.weights),
        all_{{{0}, {static_cast<std::uint32_t>(shape_->input.rows())}},
             {{0}, {static_cast<std::uint32_t>(shape_->output.rows())}}},
        replicas_(engine_->replicate(all_.floats(*shape_))) {
    if (!replicas_) replicas_ = make_host_replica(*job.weights, 1);
  }

  [[nodiscard]] std::string backend() const override { return engine_->backend(); }
  [[nodiscard]] std::string hardware() const override { return engine_->hardware(); }
  [[nodiscard]] Batching batching() const override { return engine_->batching(); }
  [[nodiscard]] std::size_t batch_tokens() const override { return engine_->batch_tokens(); }
  Loss drain() override { return engine_->drain(); }
  void store_weights() override { engine_->store_weights(); }

  Loss train(const Batch& batch) override {
    const Loss loss = engine_->train(batch);
    std::vector<float> records(all_.floats(*shape_));
    replicas_->pack(all_);
    replicas_->fetch_sum(records);
    const std::size_t width = shape_->input.columns() + kRecordTrailer;
    for (std::size_t i = 0; i < records.size(); ++i) records[i] *= i % width == width - 1 ? 5 : 3;
    replicas_->apply(records, Answer::kChanges, {.most = 0.8F});
    return loss;
  }

 private:
  std::unique_ptr<Engine> engine_;
  const Weights* shape_;
  Selection all_;
  std::unique_ptr<Replicas> replicas_;
};

EngineFactory merging(const EngineFactory& make_engine) {
  return [=](const Job& job) { return std::make_unique<MergingEngine>(job, make_engine(job)); };
}

Corpus trial_corpus() {
  return emulator_counts() ? corpus::make_synthetic(200, 4'000, 1)
                           : corpus::make_synthetic(40'000, 4'000'000, 1);
}

/// How far a whole run's loss is from the CPU's.
double compare_runs(const Corpus& corpus, TrainOptions options, const EngineFactory& tested,
                    const Context& context) {
  const Context quiet{.threads = context.threads, .is_cancelled = context.is_cancelled};
  options.dim = 64;
  options.negative = std::min(options.negative, 5);
  options.epochs = 2;
  // Over so short a text, threads that combine windows end far from one thread and from each other.
  Context reference = quiet;
  if (options.batching == Batching::kCombined) reference.threads = 1;
  const double expected = run_training(corpus, options, reference, make_cpu_engine).sample_loss;
  return std::abs((run_training(corpus, options, quiet, tested).sample_loss / expected) - 1);
}

}  // namespace

void check_cpu_kernels(const base::CheckSink& sink) {
  const std::string in_use = simd_target();
  const std::vector<std::string> targets = base::simd_targets();
  for (const std::string& target : std::span(targets).first(targets.size() - 1)) {
    for (TrainOptions options : algorithms()) {
      options.dim = 117;
      sink({fmt::format("{} {} step", target, describe_algorithm(options)),
            compare_small_step(options, cpu_with(targets.back()), cpu_with(target)),
            kStepTolerance});
    }
  }
  use_simd_target(in_use);
}

void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
  const EngineFactory on_gpu = [&](const Job& job) { return make_cuda_engine(job, gpu); };
  const bool emulated = emulator_counts().has_value();
  const Corpus corpus = trial_corpus();
  for (TrainOptions options : gpu_algorithms(context)) {
    const std::string name = describe_algorithm(options);
    for (const unsigned dim_class : cuda_dim_classes(options)) {
      base::throw_if_cancelled(context);
      options.dim = static_cast<int>(dim_class) - 3;  // Leaves some lanes without a column.
      sink({fmt::format("{} step, {} dimensions", name, options.dim),
            compare_small_step(options, make_precise_cpu_engine, on_gpu), kStepTolerance});
    }
    // The emulator has no races between warps to show, and is slow.
    if (emulated && name != "skipgram" && name != "cbow") continue;
    sink({name + " run, final loss", compare_runs(corpus, options, on_gpu, context),
          kLossTolerance});
  }
  sink({"merging step", compare_small_step({}, merging(make_precise_cpu_engine), merging(on_gpu)),
        kStepTolerance});
}

void check_gpu_team(std::span<const Gpu> gpus, const Context& context,
                    const base::CheckSink& sink) {
  const EngineFactory on_all = [&](const Job& job) { return make_cuda_engine(job, gpus); };
  sink({"skipgram run, final loss",
        compare_runs(trial_corpus(), {.batching = Batching::kWindow}, on_all, context),
        kLossTolerance});
}

}  // namespace wordwarp::training
