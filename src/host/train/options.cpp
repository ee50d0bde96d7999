#include "train/options.hpp"

#include <fmt/core.h>

#include <utility>

#include "device/choose.hpp"
#include "sync/communicator.hpp"
#include "train/model/workload.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp {
namespace training {
namespace {

template <typename Value>
std::string name_in(const Names<Value>& names, Value value) {
  std::string name = name_of(names, value);
  if (name.empty()) throw UsageError("a model, a batching or a kernel is not one of ours");
  return name;
}

void check_ranges(const TrainOptions& given) {
  TrainOptions training;
  Options options;
  declare_training(options, training);
  declare_long_runs(options, training);
  training = given;
  options.check();
  const double last = given.effective_min_alpha();
  if (last >= 0 && last <= given.effective_alpha()) return;
  throw UsageError(
      fmt::format("--min-alpha must be from 0 to {}, and is usually far below --alpha; not {}",
                  given.effective_alpha(), last));
}

void refuse_if(bool both_given, std::string_view first, std::string_view second,
               std::string_view why) {
  if (both_given) throw UsageError(fmt::format("{} cannot go with {}: {}", first, second, why));
}

bool is_usual(Batching batching) {
  return batching == Batching::kAuto || batching == Batching::kWindow;
}

void check_combinations(const TrainOptions& options) {
  const std::string model = "--model " + name_in(model_names(), options.model);
  const std::string batching = "--batching " + name_in(batching_names(), options.batching);
  const std::string kernel = "--kernel " + name_in(kernel_names(), options.kernel);
  if (options.negative == 0 && !options.hierarchical_softmax) {
    throw UsageError("--negative 0 leaves nothing to train; add --hs, or give some negatives");
  }
  refuse_if(options.negative == 0 && !is_usual(options.batching), batching, "--hs alone",
            "it says how negatives are shared, and there are none; leave it out");
  if (options.batching == Batching::kCombined) {
    refuse_if(options.hierarchical_softmax, batching, "--hs",
              "different words have no path in common to share; choose --batching window");
    refuse_if(has_position_blocks(options), batching, model,
              "each place in a window has output rows of its own; choose --batching window");
    refuse_if(options.subwords.has_value(), batching, "--subwords",
              "out of the text's order, every window would sum its words' n-grams anew; choose "
              "--batching window");
  }
  if (options.batching == Batching::kTile) {
    refuse_if(options.hierarchical_softmax, batching, "--hs",
              "different words have no path in common to share; choose --batching window");
    refuse_if(!allows_tiles(options), batching, model,
              "in a tile each word meets its neighbours' own rows; choose --batching pool");
    refuse_if(options.kernel == Kernel::kGemm, batching, kernel,
              "cuBLAS is given one window at a time; choose --kernel fused");
  }
  if (options.sums_context &&
      (options.batching != Batching::kWindow || options.placement.backend != Backend::kCpu))
    throw UsageError(
        "the sum of a context is trained only with --batching window and --backend cpu");
  refuse_if(options.initial && options.start, "--init", "--update", "that has vectors of its own");
  if (options.initial && std::cmp_not_equal(options.initial->dim(), options.dim))
    throw UsageError(fmt::format("--init has {} dimensions, and --dim is {}; leave that out",
                                 options.initial->dim(), options.dim));
  if (options.reproducible) {
    refuse_if(device::asks_for_gpu(options.placement) || options.kernel == Kernel::kGemm,
              "--reproducible", "a GPU",
              "its updates come in no fixed order; leave out --backend, --devices and --kernel");
  }
  if (options.kernel == Kernel::kGemm) {
    refuse_if(options.placement.backend == Backend::kCpu, kernel, "--backend cpu",
              "it calls cuBLAS; leave one of them out");
    refuse_if(has_position_blocks(options), kernel, model,
              "it trains skipgram and cbow; choose --kernel fused");
    refuse_if(has_targets_by_pair(options), kernel, batching,
              "pairs that share no rows make no matrix product; choose --kernel fused");
  }
  refuse_if(options.profile && options.placement.backend == Backend::kCuda, "--profile",
            "--backend cuda", "it watches the CPU's threads; use Nsight for a GPU");
  if (options.resume && options.checkpoint.empty())
    throw UsageError("--resume needs --checkpoint, to name the file");
  if (options.parameter_ranks > 0 && options.sync != Sync::kDownpour)
    throw UsageError("--parameter-ranks needs --sync downpour");
}

}  // namespace

Names<Model> model_names() {
  Names<Model> names;
  for (const ModelRule& rule : model_rules()) names.emplace_back(rule.name, rule.model);
  return names;
}

Names<Batching> batching_names() {
  return {{"auto", Batching::kAuto}, {"tile", Batching::kTile},
          {"pool", Batching::kPool}, {"window", Batching::kWindow},
          {"pair", Batching::kPair}, {"combined", Batching::kCombined}};
}

Names<Kernel> kernel_names() { return {{"fused", Kernel::kFused}, {"gemm", Kernel::kGemm}}; }

Names<Sync> sync_names() {
  return {{"allreduce", Sync::kAllreduce}, {"downpour", Sync::kDownpour}};
}

void check_cluster(const TrainOptions& options, const Context& context) {
  refuse_if(options.reproducible && sync::ranks_of(context) != nullptr, "--reproducible",
            "several ranks", "the result would depend on their number; run one process");
}

std::string describe_algorithm(const TrainOptions& options) {
  std::string words = name_in(model_names(), options.model);
  if (options.subwords) words += " subwords";
  if (options.hierarchical_softmax) words += options.negative > 0 ? " hs+negatives" : " hs";
  if (!is_usual(options.batching)) words += " " + name_in(batching_names(), options.batching);
  if (options.kernel != Kernel::kFused) words += " " + name_in(kernel_names(), options.kernel);
  return words;
}

}  // namespace training

void check_options(const TrainOptions& options) {
  training::check_ranges(options);
  training::check_combinations(options);
}

}  // namespace wordwarp
