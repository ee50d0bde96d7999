#pragma once

#include <functional>
#include <memory>
#include <span>

#include "tagger/model/model.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::tagger {

/// The tokens that a scorer tags at once.
struct Batch {
  std::span<const WordRow> words;
  /// How many of the first `words` are as they were in this scorer's last batch.
  std::size_t old_words;
  /// Each token as an index into `words`, with `kEdgeTokens` edge words around each stretch.
  std::span<const std::uint32_t> tokens;
  std::span<const Stretch> stretches;
};

/// Chooses tags, as portable/scoring.hpp describes. Each thread needs its own.
class Scorer {
 public:
  Scorer() = default;
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  /// Writes a tag for each token into `tags`. What the edge words get means nothing.
  virtual void score(const Batch& batch, std::span<Tags> tags) = 0;
};

/// The model must outlive any scorer that is made from it.
std::unique_ptr<Scorer> make_cpu_scorer(const Model& model);

/// Uploads the weights. All the scorers that it then makes share them.
using ScorerFactory = std::function<std::unique_ptr<Scorer>()>;
ScorerFactory upload_model(const Model& model, const Gpu& gpu);

/// Sums the weights of a word's features.
void sum_word(const WordFeatures& features, const Weights& weights, WordRow& row);

}  // namespace wordwarp::tagger
