#pragma once

#include <functional>
#include <memory>
#include <span>

#include "tagger/model/model.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::tagger {

struct Batch {
  std::span<const WordRow> words;
  /// So many of the first words are as they were in this scorer's last batch.
  std::size_t old_words;
  /// Numbers of words, with `kEdgeTokens` edges around each stretch.
  std::span<const std::uint32_t> tokens;
  std::span<const Stretch> stretches;
};

/// Chooses tags, as portable/scoring.hpp describes. One for each thread.
class Scorer {
 public:
  Scorer() = default;
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  /// There is a place in `tags` for each token. What the edges get means nothing.
  virtual void score(const Batch& batch, std::span<Tags> tags) = 0;
};

/// The model must outlive these.
std::unique_ptr<Scorer> make_cpu_scorer(const Model& model);

/// Uploads the weights. All the scorers that it then makes share them.
using ScorerFactory = std::function<std::unique_ptr<Scorer>()>;
ScorerFactory upload_model(const Model& model, const Gpu& gpu);

/// Sums the weights of a word's features.
void sum_word(const WordFeatures& features, const Weights& weights, WordRow& row);

}  // namespace wordwarp::tagger
