#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tagger/model/lexicon.hpp"
#include "tagger/model/weights.hpp"
#include "text/tokens/token.hpp"

namespace wordwarp::tagger {

/// What comes after a run that ends in a full stop. After any other run it makes no difference.
enum class Following : char { kAnything = 'a', kSmallLetter = 's', kParagraph = 'p' };

/// `rest` starts with the next run of the paragraph, and is empty if there is none.
Following what_follows(std::string_view run, std::string_view rest);

/// Cuts a *run*, which is all that lies between two spaces, into tokens. From left to right, a
/// linear model decides each place where letters and digits meet other characters or each other.
class Cutter {
 public:
  static constexpr std::uint32_t kCuts = 1;
  enum class Rule : std::uint8_t { kNever, kAlways, kLearnt };

  explicit Cutter(const Lexicon& lexicon) : lexicon_(&lexicon) {}

  void take(std::string_view run, Following following);
  /// Returns the tokens of the run that was taken. `sure_cuts` is the sorted list of the
  /// `surroundings` that always mean a cut.
  const std::vector<text::Token>& cut(const Weights& weights,
                                      std::span<const std::uint32_t> sure_cuts);

  /// The rest is for training. A place is before a character of the spelling, and is not 0.
  [[nodiscard]] const Spelling& spelling() const { return spelling_; }
  [[nodiscard]] Rule rule_at(std::size_t place) const;
  /// The key of the place's nearest characters. Where those always mean a cut, no model is asked.
  [[nodiscard]] std::uint32_t surroundings(std::size_t place) const;
  /// The features for deciding whether to cut at `place`, in a token that starts at `start`.
  const Choice& choice_at(std::size_t place, std::size_t start);

 private:
  [[nodiscard]] bool is_at_italics(std::size_t place) const;
  [[nodiscard]] bool is_known(std::size_t begin, std::size_t end) const;

  const Lexicon* lexicon_;
  Spelling spelling_;
  std::size_t bytes_ = 0;
  Following following_ = Following::kAnything;
  /// A bit each for whether the run holds "@", "://" and "www.", as addresses do.
  unsigned signs_ = 0;
  Choice choice_{.classes = {0, kCuts}};
  std::vector<text::Token> tokens_;
};

}  // namespace wordwarp::tagger
