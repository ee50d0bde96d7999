#include "train/run/staleness.hpp"

#include <algorithm>

namespace wordwarp::training {
namespace {

constexpr std::uint64_t kWordsPerWindowInFlight = 8;
constexpr double kTokensPerWindowInFlight = 512;
/// As `kOutputBudget`. In simulation without subsampling, which is the hardest case, three or four
/// times either budget makes the loss run away.
constexpr double kInputBudget = 1;
/// A change to a piece moves its own word fully, along with that word's other pieces, and the other
/// words that share it far less.
constexpr double kPieceDilution = 8;
/// Large, yet safe to divide on a GPU.
constexpr float kNoCeiling = 1e30F;

/// Up to the last row whose ceiling is under the highest rate.
template <typename Pending>
std::vector<float> ceilings_for(std::size_t rows, double budget, double alpha,
                                const Pending& pending) {
  while (rows > 0 && pending(rows - 1) * alpha <= budget) --rows;
  std::vector<float> ceilings(rows);
  for (std::size_t row = 0; row < rows; ++row)
    ceilings[row] = static_cast<float>(std::min<double>(kNoCeiling, budget / pending(row)));
  return ceilings;
}

}  // namespace

StalenessPlan plan_staleness(const Job& job, std::uint32_t capacity) {
  const TrainOptions& options = *job.options;
  const Layout& layout = *job.layout;
  const auto by_corpus = static_cast<std::uint64_t>(
      static_cast<double>(job.tokens) * job.tables->kept_share() / kTokensPerWindowInFlight);
  // The fused kernel holds a mean of pieces for as long as its word is in some window.
  const int held =
      options.subwords && options.kernel == Kernel::kFused ? (2 * options.window) + 1 : 1;
  const std::uint64_t windows =
      std::min<std::uint64_t>(job.tables->words() / kWordsPerWindowInFlight, by_corpus) / held;
  StalenessPlan plan;
  plan.steps_in_flight = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(windows / windows_per_step(options), 1, std::max(capacity, 1U)));

  const auto others = static_cast<double>((plan.steps_in_flight - 1) * windows_per_step(options));
  const double alpha = kMostBoost * options.effective_alpha();
  plan.input_ceilings =
      ceilings_for(layout.input_rows(), kInputBudget, alpha, [&](std::size_t row) {
        const double own = layout.leading_share(row);
        return others * held * mean_context(options) *
               (own + ((layout.input_share(row) - own) / kPieceDilution));
      });
  plan.output_ceilings =
      ceilings_for(layout.output_rows(), kOutputBudget, alpha, [&](std::size_t row) {
        return others * inputs_per_window(options) * layout.output_share(row);
      });
  const std::size_t length = std::max(plan.input_ceilings.size(), plan.output_ceilings.size()) + 1;
  plan.input_ceilings.resize(length, kNoCeiling);
  plan.output_ceilings.resize(length, kNoCeiling);
  return plan;
}

}  // namespace wordwarp::training
