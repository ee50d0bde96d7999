#include "train/cpu/sharing.hpp"

#include <algorithm>
#include <bit>

#include "train/cpu/mean_kernel.hpp"
#include "train/run/staleness.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::training {
namespace {

// Lengths here count the tokens that subsampling keeps. `bench/run contention` shows their effect.
constexpr double kShortestTask = 16;
constexpr double kLongestTask = 4096;
constexpr unsigned kWorkersInRounds = 16;

/// How much stale updating a model tolerates: the tokens that all workers may train at once, and
/// the budgets of run/staleness.hpp.
struct Allowance {
  double tokens_in_flight = 2048;
  double input_budget = kInputBudget;
  double output_budget = kOutputBudget;
  /// Whether the directions across the mean may bear more than the budget.
  bool is_directed = false;
};

/// Models of whole words with shared negatives tolerate long tasks, which pass few rows between
/// cores. With subwords, hierarchical softmax or position blocks, long tasks lower the scores or
/// diverge.
Allowance allowance_of(const Job& job) {
  const TrainOptions& options = *job.options;
  // Long tasks slow the first few million tokens, for which a short run cannot make up.
  constexpr double kLongRun = 4e7;
  const double kept = static_cast<double>(job.tokens) * job.tables->kept_share() * options.epochs;
  const auto up_to = [&](double most) {
    return std::clamp(most * kept / kLongRun, Allowance().tokens_in_flight, most);
  };
  // Rounds copy every row, which only longer tasks repay. That costs 0.01 on analogies.
  if (options.batching == Batching::kTile && !options.subwords)
    return {up_to(options.reproducible ? 8192 : 4096), 4, 4, true};
  // A mean has so little arithmetic that only still longer tasks keep its traffic in bounds.
  if (suits_mean_kernel(options))
    return {up_to(options.reproducible ? 27'000 : 54'000), 2, 2, true};
  return {};
}

/// How many tokens all workers may be training at once.
double most_in_flight(const Job& job, double usual) {
  constexpr double kMostUsesOfOneWord = 250;
  constexpr double kLeastTasksInEpoch = 64;
  return std::min(
      {usual, kMostUsesOfOneWord / job.tables->centre_share(0),
       static_cast<double>(job.tokens) * job.tables->kept_share() / kLeastTasksInEpoch});
}

double affordable_task(const TrainOptions& options) {
  // A few milliseconds of work, on rows whose copies take a few megabytes at most.
  constexpr double kFlops = 2e8;
  constexpr double kFloats = 2e6;
  return std::min(kFlops / flops_per_window(options), kFloats / floats_per_window(options));
}

/// Rounds a task's length to fit the stretches that share a set of negatives, so that tasks need
/// the fewest sets.
std::size_t whole_sets(double tokens, const TrainOptions& options) {
  const auto count = static_cast<std::size_t>(tokens);
  const std::size_t set = std::bit_ceil(std::size_t{shared_noise_bits(options)} + 1);
  return count < set ? std::bit_floor(count) : (count + (set / 2)) / set * set;
}

/// Counts the rows up to the last that the other workers use often during a task. A copy costs two
/// more passes over its row, which pays sooner the more cores there are to take the row away.
template <typename Share>
std::uint32_t count_copied(const Sharing& sharing, std::size_t rows, double others_tokens,
                           const Share& share_of) {
  const double often = std::max(2.0, 8.0 / sharing.workers);
  while (rows > 0 && others_tokens * share_of(rows - 1) < often) --rows;
  return static_cast<std::uint32_t>(rows);
}

}  // namespace

Sharing plan_sharing(const Job& job) {
  const TrainOptions& options = *job.options;
  const Layout& layout = *job.layout;
  const double kept_share = job.tables->kept_share();
  const Allowance allowance = allowance_of(job);
  const double in_flight = most_in_flight(job, allowance.tokens_in_flight);
  const bool has_home = job.input_home != nullptr;
  Sharing sharing{.in_rounds = options.reproducible && !has_home};
  const unsigned threads = options.reproducible ? 1 : thread_count(*job.context);
  sharing.workers = static_cast<unsigned>(std::clamp<double>(
      in_flight / kShortestTask, 1, sharing.in_rounds ? kWorkersInRounds : threads));
  const double task =
      std::min({kLongestTask, in_flight / sharing.workers, affordable_task(options)});
  // Subsampling that keeps next to nothing must not make a task as long as the corpus.
  constexpr double kMostTokens = 32'768;
  sharing.task_tokens =
      whole_sets(std::min(std::max(task, kShortestTask) / kept_share, kMostTokens), options);

  const bool copies_all = sharing.in_rounds || has_home;
  if (copies_all) {
    sharing.input.copied = static_cast<std::uint32_t>(layout.input_rows());
    sharing.output.copied = static_cast<std::uint32_t>(layout.output_rows());
  }
  if (sharing.workers == 1) return sharing;

  const double others_tokens =
      static_cast<double>((sharing.workers - 1) * sharing.task_tokens) * kept_share;
  if (!copies_all) {
    sharing.input.copied = count_copied(sharing, layout.input_rows(), others_tokens,
                                        [&](std::size_t row) { return layout.input_share(row); });
    sharing.output.copied = count_copied(sharing, layout.output_rows(), others_tokens,
                                         [&](std::size_t row) { return layout.output_share(row); });
  }
  sharing.input.ceilings = input_ceilings(job, others_tokens, allowance.input_budget);
  sharing.output.ceilings = output_ceilings(job, others_tokens, allowance.output_budget);
  for (SharedRows* rows : {&sharing.input, &sharing.output}) {
    if (allowance.is_directed)
      rows->tolerance_across = tolerance_across(job, allowance.output_budget);
    rows->least_share = 1.0F / static_cast<float>(sharing.workers);
  }
  return sharing;
}

}  // namespace wordwarp::training
