#include "train/effort.hpp"

#include <algorithm>

#include "train/model/workload.hpp"

namespace wordwarp {

Effort training::effort_for_size(std::uint64_t tokens, const TrainOptions& options) {
  constexpr Effort kUsual;
  constexpr double kWordsToTrain = 5e7;
  // With more epochs than this, a small corpus is overfitted. A wide window gets there sooner.
  const double most_epochs = 30 * std::min(1.0, 11 / mean_context(options));
  const auto size = static_cast<double>(std::max<std::uint64_t>(tokens, 1));
  const auto epochs = static_cast<int>(std::min(kWordsToTrain / size, most_epochs));
  if (epochs <= 2 * kUsual.epochs) return {std::max(epochs, kUsual.epochs), kUsual.sample};
  // Many epochs can afford to drop more of the frequent words. In a tiny corpus every word counts
  // as frequent, and those that occur only a few times must still be kept.
  constexpr std::uint64_t kTiny = 30'000;
  return {epochs, tokens < kTiny ? kUsual.sample : 1e-4};
}

Effort effort_for(const Corpus& corpus, const TrainOptions& options) {
  return training::effort_for_size(corpus.tokens_in_vocabulary(), options);
}

std::optional<Effort> advise_effort(const Corpus& corpus, const TrainOptions& options) {
  const Effort better = effort_for(corpus, options);
  if (better.epochs < 3 * std::max(options.epochs, Effort().epochs)) return std::nullopt;
  return better;
}

}  // namespace wordwarp
