#include "tagger/model/cutter.hpp"

#include <algorithm>
#include <array>

#include "text/unicode.hpp"

namespace wordwarp::tagger {
namespace {

/// How far a feature looks, in characters.
constexpr std::size_t kSight = 24;

bool is_letter(char kind) { return kind == Spelling::kCapital || kind == Spelling::kSmall; }

}  // namespace

Following what_follows(std::string_view run, std::string_view rest) {
  if (!run.ends_with('.')) return Following::kAnything;
  if (rest.empty()) return Following::kParagraph;
  std::size_t at = 0;
  return text::is_lower_case(text::next_code_point(rest, at)) ? Following::kSmallLetter
                                                              : Following::kAnything;
}

void Cutter::take(std::string_view run, Following following) {
  spelling_.take(run);
  bytes_ = run.size();
  following_ = following;
  signs_ = 0;
  for (const std::string_view sign : {"@", "://", "www."})
    signs_ = (2 * signs_) + (spelling_.folded().find(sign) != std::string_view::npos ? 1 : 0);
}

/// Underscores at the edge of a word mark italics, which no treebank has.
bool Cutter::is_at_italics(std::size_t place) const {
  const auto is_underscore = [&](std::size_t at) { return spelling_.folded(at, at + 1) == "_"; };
  if (spelling_.is_in_word(place - 1)) {
    std::size_t end = place;
    while (is_underscore(end)) ++end;
    return end > place && (end == spelling_.size() || !spelling_.is_in_word(end));
  }
  std::size_t begin = place;
  while (spelling_.is_in_word(place) && begin > 0 && is_underscore(begin - 1)) --begin;
  return begin < place && (begin == 0 || !spelling_.is_in_word(begin - 1));
}

Cutter::Rule Cutter::rule_at(std::size_t place) const {
  const char before = spelling_.kinds()[place - 1];
  const char after = spelling_.kinds()[place];
  if (after == Spelling::kCombining || (before == Spelling::kDigit && after == before) ||
      ((is_letter(before) || before == Spelling::kCombining) && is_letter(after)))
    return Rule::kNever;
  const bool is_at_dash = (before == Spelling::kDash) != (after == Spelling::kDash);
  return is_at_dash || is_at_italics(place) ? Rule::kAlways : Rule::kLearnt;
}

/// A word that the treebank has once counts as unknown, since training must meet unknown ones too.
bool Cutter::is_known(std::size_t begin, std::size_t end) const {
  return lexicon_->count_of(spelling_.folded(begin, end)) > 1;
}

std::uint32_t Cutter::surroundings(std::size_t place) const {
  return key_of_text(signs_ + (place == 1 ? 8 : 0), spelling_.shape(place - 1, place + 2));
}

const Choice& Cutter::choice_at(std::size_t place, std::size_t start) {
  const std::string_view kinds = spelling_.kinds();
  const std::size_t end = std::min(kinds.size(), place + kSight);
  start = std::max(start, place - std::min(place, kSight));
  // The letters and digits on each side of the mark that is in question.
  const std::size_t mark = spelling_.is_in_word(place - 1) ? place : place - 1;
  std::size_t left = mark;
  while (left > 0 && mark - left < kSight && spelling_.is_in_word(left - 1)) --left;
  std::size_t right = mark + 1;
  while (right < end && spelling_.is_in_word(right)) ++right;

  std::vector<std::uint32_t>& features = choice_.features;
  features.clear();
  const std::uint32_t is_before_mark = place == mark ? 1 : 0;
  const std::uint32_t side = key_of(is_before_mark, start == place - 1 ? 1 : 0);
  const auto add = [&](std::string_view text, std::uint32_t detail = 0) {
    features.push_back(
        key_of_text(key_of(static_cast<std::uint32_t>(features.size()), detail), text));
  };
  const std::uint32_t sign = key_of_text(is_before_mark, spelling_.folded(mark, mark + 1));
  const std::size_t back = place - std::min<std::size_t>(place, 2);
  const auto follows = end == place + 1 ? static_cast<std::uint32_t>(following_) : 0;
  const std::string token_shape = spelling_.shape(start, place);
  add(kinds.substr(place - 1, 2), side);
  add(kinds.substr(back, place + 2 - back), place > 1 ? 1 : 0);
  add(spelling_.folded(place - 1, place + 1));
  add(spelling_.folded(place - 1, place + 2));
  add(spelling_.folded(back, place + 1));
  add(spelling_.shape(place - 1, place + 2), follows);
  add(spelling_.shape(place - 1, place + 2), signs_);
  add(spelling_.folded(left, mark), sign);
  add(spelling_.folded(mark + 1, right), sign);
  add(spelling_.folded(left, right), sign);
  add(spelling_.folded(start, place + 1), follows);
  add(spelling_.folded(start, place + 1));
  add(spelling_.folded(place, end), kinds[place - 1]);
  add(spelling_.shape(place, end), key_of_text(follows, token_shape));
  add(token_shape, sign);
  add(spelling_.shape(left, right),
      key_of(sign, static_cast<std::uint32_t>(std::min<std::size_t>(mark - left, 6)),
             right == kinds.size() ? 1 : 0));
  add({}, key_of(sign, is_known(start, place) ? 1 : 0, is_known(start, right) ? 1 : 0,
                 is_known(mark + 1, right) ? 1 : 0));
  return choice_;
}

const std::vector<text::Token>& Cutter::cut(const Weights& weights,
                                            std::span<const std::uint32_t> sure_cuts) {
  tokens_.clear();
  if (spelling_.size() == 0) return tokens_;
  tokens_.push_back(text::make_token(0, bytes_));
  for (std::size_t place = 1, start = 0; place < spelling_.size(); ++place) {
    Rule rule = rule_at(place);
    if (rule == Rule::kLearnt && std::ranges::binary_search(sure_cuts, surroundings(place)))
      rule = Rule::kAlways;
    std::array<int, 2> scores{0, rule == Rule::kAlways ? 1 : 0};
    if (rule == Rule::kLearnt) weights.score(choice_at(place, start), scores);
    if (scores[kCuts] <= scores[0]) continue;
    start = place;
    tokens_.back().end = spelling_.offset(place);
    tokens_.push_back(text::make_token(spelling_.offset(place), bytes_));
  }
  return tokens_;
}

}  // namespace wordwarp::tagger
