#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/output_file.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp {

enum class PhraseScore : std::uint8_t {
  /// (count(ab) - min_count) N / (count(a) count(b)), where N is the number of tokens.
  kWord2phrase,
  /// Normalised pointwise mutual information, from -1 to 1.
  kNpmi,
};

struct PhraseOptions {
  TextOptions text;
  Layer layer = Layer::kWord;
  PhraseScore score = PhraseScore::kWord2phrase;
  /// The score that a pair must exceed, with one threshold for each pass over the text. Empty means
  /// one pass at `usual_threshold()`.
  std::vector<double> thresholds;
  /// Words and pairs that occur fewer times than this are never joined.
  std::uint64_t min_count = 5;
  std::string joiner = "_";
  /// The memory budget for the id stream, and as much again for counting pairs. The result does not
  /// depend on it.
  std::uint64_t memory_bytes = std::uint64_t{512} << 20;

  [[nodiscard]] double usual_threshold() const { return score == PhraseScore::kNpmi ? 0.5 : 100; }
};

/// A pair that was joined.
struct Phrase {
  std::string text;
  /// How often its two parts stood side by side.
  std::uint64_t count = 0;
  double score = 0;
  /// The pass that joined it, counted from 1.
  int pass = 1;
};

/// Writes the text's tokens, a sentence to a line, and joins from left to right each pair that
/// scores over the threshold. Returns those pairs by pass and falling score. The caller commits the
/// file.
std::vector<Phrase> join_phrases(std::span<const std::string> paths, OutputFile& file,
                                 const PhraseOptions& options = {}, const Context& context = {});

}  // namespace wordwarp
