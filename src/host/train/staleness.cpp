#include "train/staleness.hpp"

#include <algorithm>

namespace wordwarp::training {
namespace {

constexpr std::uint64_t kWordsPerWindowInFlight = 8;
constexpr double kTokensPerWindowInFlight = 512;
/// As `kOutputBudget`. In simulation without subsampling, which is the hardest case, three or four
/// times either budget makes the loss run away.
constexpr double kInputBudget = 1;
/// Large, yet safe to divide on a GPU.
constexpr float kNoCeiling = 1e30F;

}  // namespace

StalenessPlan plan_staleness(const Job& job, std::uint32_t capacity) {
  const TrainOptions& options = *job.options;
  const SamplingTables& tables = *job.tables;
  const std::size_t words = tables.noise().size();
  const auto by_corpus = static_cast<std::uint64_t>(static_cast<double>(job.tokens) *
                                                    tables.kept_share() / kTokensPerWindowInFlight);
  StalenessPlan plan;
  plan.windows_in_flight = static_cast<std::uint32_t>(std::max<std::uint64_t>(
      1, std::min<std::uint64_t>({capacity, words / kWordsPerWindowInFlight, by_corpus})));

  const double others = plan.windows_in_flight - 1;
  for (std::size_t word = 0; word < words && others > 0; ++word) {
    const double as_input = (options.window + 1) * tables.centre_share(word);
    const double as_output =
        inputs_per_window(options) *
        (tables.centre_share(word) + (options.negative * tables.noise_share(word)));
    const double input = kInputBudget / (others * as_input);
    const double output = kOutputBudget / (others * as_output);
    if (std::min(input, output) >= options.effective_alpha()) break;  // Rarer words have fewer.
    plan.input_ceilings.push_back(static_cast<float>(input));
    plan.output_ceilings.push_back(static_cast<float>(output));
  }
  plan.input_ceilings.push_back(kNoCeiling);
  plan.output_ceilings.push_back(kNoCeiling);
  return plan;
}

}  // namespace wordwarp::training
