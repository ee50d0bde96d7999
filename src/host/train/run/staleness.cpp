#include "train/run/staleness.hpp"

#include <algorithm>

namespace wordwarp::training {
namespace {

constexpr std::uint64_t kWordsPerWindowInFlight = 8;
constexpr double kTokensPerWindowInFlight = 512;
/// Large, yet safe to divide on a GPU.
constexpr float kNoCeiling = 1e30F;

/// Gives ceilings up to the last row whose ceiling is under the highest rate of the run.
template <typename Pending>
std::vector<float> ceilings_for(const Job& job, std::size_t rows, double budget,
                                const Pending& pending) {
  const double alpha = kMostBoost * job.options->effective_alpha();
  while (rows > 0 && pending(rows - 1) * alpha <= budget) --rows;
  std::vector<float> ceilings(rows);
  for (std::size_t row = 0; row < rows; ++row)
    ceilings[row] = static_cast<float>(std::min<double>(kNoCeiling, budget / pending(row)));
  return ceilings;
}

std::size_t tokens_per_step(const TrainOptions& options) {
  return options.batching == Batching::kTile ? kGpuTileInputs : windows_per_step(options);
}

/// The fused kernel holds a mean of pieces for as long as its word is in some window.
int steps_holding_input(const TrainOptions& options) {
  const bool has_ring =
      options.subwords && options.kernel == Kernel::kFused && options.batching != Batching::kTile;
  return has_ring ? (2 * options.window) + 1 : 1;
}

/// cuBLAS takes all of a step's pairs from the same old rows, however many they are.
void limit_one_product(const Job& job, StalenessPlan& plan) {
  constexpr double kBudget = 1;
  const auto limit = [](std::vector<float>& ceilings, double pairs) {
    for (float& ceiling : ceilings)
      ceiling = std::min(ceiling, static_cast<float>(kBudget / pairs));
  };
  limit(plan.input_ceilings, static_cast<double>(job.layout->most_targets()) / 2);
  limit(plan.output_ceilings, inputs_per_window(*job.options));
}

}  // namespace

std::vector<float> input_ceilings(const Job& job, double pending_tokens, double budget) {
  const Layout& layout = *job.layout;
  const double uses = pending_tokens * mean_context(*job.options);
  // A change to a piece moves its own word fully, along with that word's other pieces. It moves the
  // other words that share it far less, unless all words look alike, as numbered items do.
  const double dilution = std::clamp(0.04 / layout.input_overlap(), 1.0, 8.0);
  return ceilings_for(job, layout.input_rows(), budget, [&](std::size_t row) {
    const double own = layout.leading_share(row);
    return uses * (own + ((layout.input_share(row) - own) / dilution));
  });
}

std::vector<float> output_ceilings(const Job& job, double pending_tokens, double budget) {
  const Layout& layout = *job.layout;
  const double uses = pending_tokens * inputs_per_window(*job.options);
  return ceilings_for(job, layout.output_rows(), budget,
                      [&](std::size_t row) { return uses * layout.output_share(row); });
}

float tolerance_across(const Job& job, double budget) {
  // Where a few words make up much of the text, each of them adds a direction that overshoots as
  // soon as the mean does.
  constexpr double kMostBudget = 32;
  const double across = std::min(kMostBudget, 0.15 / job.tables->centre_share(0));
  return static_cast<float>(std::max(1.0, across / budget));
}

std::uint32_t most_steps_in_flight(const Job& job) {
  const auto by_corpus = static_cast<std::uint64_t>(
      static_cast<double>(job.tokens) * job.tables->kept_share() / kTokensPerWindowInFlight);
  const std::uint64_t windows =
      std::min<std::uint64_t>(job.tables->words() / kWordsPerWindowInFlight, by_corpus);
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(
      windows / steps_holding_input(*job.options) / tokens_per_step(*job.options), 1));
}

StalenessPlan plan_staleness(const Job& job, std::uint32_t capacity) {
  const TrainOptions& options = *job.options;
  StalenessPlan plan;
  plan.steps_in_flight = std::min(most_steps_in_flight(job), std::max(capacity, 1U));
  const auto others = static_cast<double>((plan.steps_in_flight - 1) * tokens_per_step(options));
  plan.input_ceilings = input_ceilings(job, others * steps_holding_input(options), kInputBudget);
  plan.output_ceilings = output_ceilings(job, others, kOutputBudget);
  const std::size_t length = std::max(plan.input_ceilings.size(), plan.output_ceilings.size()) + 1;
  plan.input_ceilings.resize(length, kNoCeiling);
  plan.output_ceilings.resize(length, kNoCeiling);
  // Half of what a thread bears, since a thread sees its own changes within a task.
  plan.tolerance_across = tolerance_across(job, 2 * kOutputBudget);
  if (options.kernel == Kernel::kGemm) limit_one_product(job, plan);
  return plan;
}

}  // namespace wordwarp::training
