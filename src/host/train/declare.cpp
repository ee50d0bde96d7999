#include <fmt/core.h>

#include "train/limits.hpp"
#include "train/options.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace training {
namespace {

/// "3-6", or "4" for that length alone.
void set_lengths(const std::string& typed, SubwordOptions& subwords) {
  const std::size_t dash = typed.find('-');
  try {
    const auto length = [](const std::string& text) {
      return static_cast<int>(parse_integer("", text, 0, 1'000'000));
    };
    subwords.shortest = length(typed.substr(0, dash));
    subwords.longest = length(dash == std::string::npos ? typed : typed.substr(dash + 1));
  } catch (const UsageError&) {
    throw UsageError(fmt::format(
        "--subwords takes the shortest and the longest n-gram, as in 3-6; not {}", typed));
  }
}

void check_subwords(const SubwordOptions& subwords) {
  const auto [shortest, longest, buckets] = subwords;
  if (shortest < 1 || longest < shortest || longest > kMaxNgram) {
    throw UsageError(fmt::format(
        "--subwords takes lengths from 1 to {}, the shorter first, as in 3-6; not {}-{}", kMaxNgram,
        shortest, longest));
  }
  parse_integer("--buckets", std::to_string(buckets), 1, kMaxBuckets);
}

void declare_subwords(Options& options, std::optional<SubwordOptions>& subwords) {
  Option& lengths = options.custom(
      "--subwords", "MIN-MAX",
      [&subwords](const std::string& typed) {
        set_lengths(typed, subwords ? *subwords : subwords.emplace());
      },
      "fastText's character n-grams, usually 3-6");
  lengths.get = [&subwords]() -> Option::Value {
    if (!subwords) return {};
    return fmt::format("{}-{}", subwords->shortest, subwords->longest);
  };
  lengths.check = [&subwords] {
    if (subwords) check_subwords(*subwords);
  };
  const auto set_buckets = [&subwords](const std::string& typed) {
    const std::uint64_t buckets = parse_integer("--buckets", typed, 1, kMaxBuckets);
    if (subwords) subwords->buckets = static_cast<std::uint32_t>(buckets);
  };
  options.custom("--buckets", "N", set_buckets, "Rows that n-grams are hashed into [2000000]").get =
      [&subwords] {
        return subwords ? Option::Value(std::uint64_t{subwords->buckets}) : Option::Value();
      };
}

void declare_model(Options& options, TrainOptions& training) {
  options.section("Model");
  options.choice("--model", training.model, model_names(), "What predicts a word");
  options.integer("--dim", training.dim, 1, kMaxDim, "Length of a vector");
  options.integer("--window", training.window, 1, kMaxWindow, "Context words on each side");
  options.toggle("--fixed-window", training.fixed_window, "Always use the whole window");
  options.integer("--negative", training.negative, 0, kMaxNegative,
                  "Noise words for each prediction; with --hs, none unless given");
  options.real("--ns-exponent", training.ns_exponent,
               "Draw them by their count to this power [0.75]", {{-2, 2, "0.5 to 0.75"}});
  options.toggle("--hs", training.hierarchical_softmax, "Hierarchical softmax");
  declare_subwords(options, training.subwords);
}

void declare_rates(Options& options, TrainOptions& training) {
  options
      .real("--alpha", training.alpha,
            "First learning rate [0.025; 0.05 for cbow, cwindow and subwords]",
            {{1e-12, 1e4, "0.025 to 0.05"}})
      .get = [&training] { return training.effective_alpha(); };
  options.real("--min-alpha", training.min_alpha, "Last learning rate [1e-4 of the first]").get =
      [&training] { return training.effective_min_alpha(); };
}

}  // namespace
}  // namespace training

void declare_training(Options& options, TrainOptions& training) {
  using namespace training;
  declare_model(options, training);
  options.section("Training");
  options.integer("--epochs", training.epochs, 1, kMaxEpochs, "Passes over the corpus");
  options.real("--sample", training.sample,
               "Thin out words more frequent than this; 0 is off [1e-3]",
               {{0, 1, "1e-3 to 1e-5, or 0 for off"}});
  declare_rates(options, training);
  options.integer("--seed", training.seed, 0, UINT64_MAX, "Of every random choice");
  options.toggle("--reproducible", training.reproducible,
                 "The same bytes on any number of threads, on the CPU");
  options.choice("--batching", training.batching, batching_names(),
                 "What shares a set of negatives");
  options.integer("--combine-windows", training.combine_windows, 1, kMaxCombineWindows,
                  "For combined, C: the most windows that join one");
  options.integer("--combine-tokens", training.combine_tokens, 1, kMaxCombineTokens,
                  "For combined, T: the stretch that they come from");
  declare_placement(options, training.placement);
  options.choice("--kernel", training.kernel, kernel_names(),
                 "On a GPU: our own kernel, or cuBLAS");
}

void declare_long_runs(Options& options, TrainOptions& training) {
  using namespace training;
  options.section("Hardware");
  options.toggle("--profile", training.profile, "Say where the CPU's time in training went");
  options.section("Several GPUs or ranks");
  options.choice("--sync", training.sync, sync_names(), "How ranks merge their models");
  options.integer("--parameter-ranks", training.parameter_ranks, 1, kMaxRanks,
                  "For downpour: the ranks that hold the model [all]");
  options.integer("--merges-per-epoch", training.merges_per_epoch, 1, kMaxMerges,
                  "Of the most frequent rows [by the number of workers]");
  options.section("Checkpoints");
  options.text("--checkpoint", "FILE", training.checkpoint,
               "Save the run after each epoch, and on SIGINT or SIGTERM");
  options.real("--checkpoint-every", training.checkpoint_seconds, "And after so many seconds [600]",
               {{0, 1e9, "some hundreds of seconds"}});
  options.toggle("--resume", training.resume, "Go on from the checkpoint, if it is there");
}

}  // namespace wordwarp
