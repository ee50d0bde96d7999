#include "train/selftest.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/context.hpp"
#include "base/simd.hpp"
#include "corpus/synthetic.hpp"
#include "device/emulation.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "train/step_check.hpp"

namespace wordwarp::training {
namespace {

std::string_view name_of(Model model) { return model == Model::kCbow ? "cbow" : "skipgram"; }

EngineFactory cpu_with(const std::string& target) {
  return [target](const Job& job) {
    base::use_simd_target(target);
    return make_cpu_engine(job);
  };
}

}  // namespace

void check_cpu_kernels(const base::CheckSink& sink) {
  const std::string in_use = base::simd_target();
  const std::vector<std::string> targets = base::simd_targets();
  for (const std::string& target : std::span(targets).first(targets.size() - 1)) {
    for (const Model model : {Model::kSkipGram, Model::kCbow}) {
      sink({fmt::format("{} {} step", target, name_of(model)),
            compare_small_step({.model = model, .dim = 117, .negative = 8},
                               cpu_with(targets.back()), cpu_with(target)),
            kStepTolerance});
    }
  }
  base::use_simd_target(in_use);
}

void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
  const EngineFactory on_gpu = [&](const Job& job) { return make_cuda_engine(job, gpu); };
  const bool emulated = device::emulator_counts().has_value();
  const Corpus corpus = emulated ? corpus::make_synthetic(200, 4'000, 1)
                                 : corpus::make_synthetic(40'000, 4'000'000, 1);
  const Context quiet{.threads = context.threads, .is_cancelled = context.is_cancelled};

  for (const Model model : {Model::kSkipGram, Model::kCbow}) {
    for (const unsigned dim_class : cuda_dim_classes()) {
      base::throw_if_cancelled(context);
      const int dim = static_cast<int>(dim_class) - 3;  // Leaves some lanes without a column.
      sink(
          {fmt::format("{} step, {} dimensions", name_of(model), dim),
           compare_small_step({.model = model, .dim = dim, .negative = 8}, make_cpu_engine, on_gpu),
           kStepTolerance});
    }
    const TrainOptions options{.model = model, .dim = 64, .epochs = 2};
    const double expected = run_training(corpus, options, quiet, make_cpu_engine).sample_loss;
    const double actual = run_training(corpus, options, quiet, on_gpu).sample_loss;
    sink({fmt::format("{} run, final loss", name_of(model)), std::abs((actual / expected) - 1),
          kLossTolerance});
  }
}

}  // namespace wordwarp::training
