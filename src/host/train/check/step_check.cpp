#include "train/check/step_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/random.hpp"
#include "base/token_id.hpp"

namespace wordwarp::training {
namespace {

constexpr std::uint32_t kWords = 96;
constexpr std::uint32_t kTokens = 40;
constexpr double kAlpha = 2e-4;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Rows share a direction, or else every score would be near zero and any sum would do.
void fill_randomly(base::Matrix& matrix, std::size_t dim, std::uint64_t key) {
  const std::size_t stride = base::Matrix::stride_for(dim);
  const float scale = 1.5F / std::sqrt(static_cast<float>(dim));
  for (std::size_t at = 0; at < matrix.padded().size(); at += stride) {
    const std::uint64_t row_key = base::random_bits(key, at / stride);
    for (std::size_t column = 0; column < dim; ++column) {
      const float noise = base::signed_unit(base::random_bits(row_key, column));
      matrix.padded()[at + column] = scale * (base::signed_unit(row_key) + (noise / 2));
    }
  }
}

Weights random_weights(const Layout& layout, std::size_t dim) {
  Weights weights = layout.zero_weights();
  fill_randomly(weights.input, dim, 1);
  fill_randomly(weights.output, dim, 2);
  return weights;
}

double difference_in_changes(const base::Matrix& before, const base::Matrix& trusted,
                             const base::Matrix& tested) {
  double change = 0;
  double difference = 0;
  for (std::size_t i = 0; i < before.padded().size(); ++i) {
    if (!std::isfinite(tested.padded()[i])) return kInfinity;
    change = std::max<double>(change, std::abs(trusted.padded()[i] - before.padded()[i]));
    difference = std::max<double>(difference, std::abs(trusted.padded()[i] - tested.padded()[i]));
  }
  return change > 0 ? difference / change : kInfinity;
}

}  // namespace

double compare_small_step(const TrainOptions& options, const EngineFactory& trusted,
                          const EngineFactory& tested) {
  TrainOptions small = options;
  small.window = std::min(options.window, 4);
  small.negative = std::min(options.negative, 8);
  small.sample = 4e-3;
  small.alpha = kAlpha;
  small.combine_tokens = kTokens;
  small.profile = false;
  if (small.batching == Batching::kAuto) small.batching = fastest_gpu_batching(options);
  if (small.subwords) small.subwords = {2, 3, 64};
  std::vector<std::uint64_t> counts;
  base::WordList words;
  for (std::uint64_t rank = 1; rank <= kWords; ++rank) {
    counts.push_back(1000 / rank);
    words.push_back(std::to_string(rank * rank));
  }
  const SamplingTables tables(counts, small);
  const Layout layout(words, tables, small);
  std::vector<std::uint32_t> ids;
  ids.reserve(kTokens);
  for (std::uint32_t at = 0; at < kTokens; ++at) {
    ids.push_back(base::below(base::random_bits(3, at), kWords) |
                  (at % 17 == 0 ? base::kSentenceStart : 0));
  }
  const Context context{.threads = 1};
  const auto run = [&](const EngineFactory& make_engine, Weights& weights) {
    const auto engine = make_engine({&small, &tables, &layout, &weights, ids.size(), &context});
    Loss loss = engine->train({.ids = ids, .end = ids.size(), .epoch_key = 4, .alpha = kAlpha});
    loss += engine->drain();
    engine->store_weights();
    return loss;
  };

  const Weights before = random_weights(layout, small.dim);
  Weights expected = random_weights(layout, small.dim);
  Weights actual = random_weights(layout, small.dim);
  const Loss expected_loss = run(trusted, expected);
  const Loss actual_loss = run(tested, actual);
  if (actual_loss.predictions != expected_loss.predictions || !std::isfinite(actual_loss.sum)) {
    return kInfinity;
  }
  return std::max({std::abs((actual_loss.sum / expected_loss.sum) - 1),
                   difference_in_changes(before.input, expected.input, actual.input),
                   difference_in_changes(before.output, expected.output, actual.output)});
}

}  // namespace wordwarp::training
