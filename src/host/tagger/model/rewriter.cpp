#include "tagger/model/rewriter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "text/documents/lines.hpp"
#include "text/unicode.hpp"

namespace wordwarp::tagger {
namespace {

constexpr std::size_t kLongestEdited = 100;

bool is_edge(std::string_view text, std::size_t at) {
  return at == text.size() || !text::is_continuation(text[at]);
}

struct Shared {
  std::size_t in_first = 0;
  std::size_t in_second = 0;
  std::size_t size = 0;
};

/// The first of the longest runs of whole characters that both have.
Shared longest_shared(std::string_view first, std::string_view second) {
  Shared best;
  for (std::size_t i = 0; i + best.size < first.size(); ++i) {
    for (std::size_t k = 0; is_edge(first, i) && k < second.size(); ++k) {
      std::size_t size =
          std::ranges::mismatch(first.substr(i), second.substr(k)).in1 - (first.begin() + i);
      while (!is_edge(first, i + size)) --size;
      if (size > best.size) best = {i, k, size};
    }
  }
  return best;
}

std::string known_key(char upos, std::string_view result) {
  return upos + std::string(result.substr(0, result.find(kWordBreak)));
}

}  // namespace

std::optional<Edit> Edit::between(std::string_view form, std::string_view result) {
  if (std::max(form.size(), result.size()) > kLongestEdited) return std::nullopt;
  const std::string from = text::to_lower(form);
  const std::string to = text::to_lower(result);
  const auto [in_from, in_to, size] = longest_shared(from, to);
  Edit edit{kLower, from.substr(0, in_from), to.substr(0, in_to), from.substr(in_from + size),
            to.substr(in_to + size)};
  for (const Case letter_case : {kLower, kAsWritten, kCapitalised}) {
    edit.letter_case = letter_case;
    if (size > 0 && edit.apply(form, from) == result) return edit;
  }
  return std::nullopt;
}

std::optional<Edit> Edit::parse(std::string_view stored) {
  std::vector<std::string_view> cells;
  text::split_at_tabs(stored, cells);
  if (cells.size() != 6 || cells[0].size() != 1 || cells[0].find_first_of("lwc") != 0)
    return std::nullopt;
  Edit edit{static_cast<Case>(cells[0][0]), std::string(cells[1]), std::string(cells[2]),
            std::string(cells[3]), std::string(cells[4])};
  std::from_chars(cells[5].data(), cells[5].data() + cells[5].size(), edit.tags);
  return edit;
}

std::string Edit::stored() const {
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}", static_cast<char>(letter_case), old_start, new_start,
                     old_end, new_end, tags);
}

bool Edit::fits(std::string_view lower) const {
  return lower.size() > old_start.size() + old_end.size() && lower.starts_with(old_start) &&
         lower.ends_with(old_end);
}

std::string Edit::apply(std::string_view form, std::string_view lower) const {
  const std::size_t end = lower.size() - old_end.size();
  const bool keeps_case = letter_case == kAsWritten && form.size() == lower.size() &&
                          is_edge(form, old_start.size()) && is_edge(form, end);
  std::string result = new_start;
  result.append((keeps_case ? form : lower).substr(old_start.size(), end - old_start.size()))
      .append(new_end);
  return letter_case == kCapitalised ? text::capitalised(result) : result;
}

std::string Rewriter::key_for(const TaggedForm& word, Entry entry) {
  std::string key{static_cast<char>('0' + entry), static_cast<char>('0' + word.upos)};
  if (entry == kWithXpos)
    key += {static_cast<char>('0' + (word.xpos / 16)), static_cast<char>('0' + (word.xpos % 16))};
  return entry == kInLowerCase ? key.append(text::to_lower(word.form)) : key.append(word.form);
}

void Rewriter::prepare() {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::string_view key = keys.words()[i];
    if (key.size() < 2 || key[0] != '0' + kWithUpos) continue;
    const std::uint32_t number = known_.intern(known_key(key[1], results_of_keys[i]));
    forms_of_known_.resize(known_.size());
    ++forms_of_known_[number];
  }
  for (std::uint32_t edit = 0; edit < edits.size(); ++edit) {
    const std::string_view end = edits[edit].old_end;
    std::uint32_t number = 0;
    for (std::size_t size = 0; size <= std::min(end.size(), kLongestEdited); ++size)
      number = old_ends_.intern(end.substr(end.size() - size));
    edits_by_end_.resize(old_ends_.size());
    edits_by_end_[number].push_back(edit);
  }
}

Choice Rewriter::choice_for(const TaggedForm& word, std::string_view lower) const {
  Choice choice;
  choice.classes.reserve(64);
  for (std::size_t size = 0; size < lower.size(); ++size) {
    const auto found = old_ends_.find(lower.substr(lower.size() - size));
    if (!found) break;
    std::ranges::copy_if(
        edits_by_end_[*found], std::back_inserter(choice.classes), [&](std::uint32_t edit) {
          return ((edits[edit].tags >> word.upos) & 1U) != 0 && edits[edit].fits(lower);
        });
  }
  std::ranges::sort(choice.classes);
  if (choice.classes.size() < 2) return choice;
  choice.features.reserve(Choice::kMostFeatures);
  const Spelling spelling(word.form);
  const std::string casing = spelling.shape(0, 2);
  choice.features = {key_of(2, word.upos, word.xpos), key_of_text(key_of(3, word.upos), casing),
                     key_of_text(key_of(4, word.upos), spelling.shape(0, 20)),
                     key_of_text(key_of(5, word.upos, word.xpos), spelling.last(2)),
                     key_of_text(key_of(6, word.upos), spelling.folded(0, 2))};
  for (std::size_t count = 1; count <= std::min<std::size_t>(spelling.size(), 6); ++count)
    choice.features.push_back(key_of_text(key_of(7, word.upos), spelling.last(count)));
  return choice;
}

std::uint32_t Rewriter::feature_of(const TaggedForm& word, std::string_view result,
                                   std::string_view own_result) const {
  const auto upos = static_cast<char>('0' + word.upos);
  const std::string key = known_key(upos, result);
  const auto found = known_.find(key);
  const std::uint32_t forms =
      found ? forms_of_known_[*found] - (key == known_key(upos, own_result) ? 1 : 0) : 0;
  return key_of(1, word.upos, std::min(forms, 2U), result == word.form ? 1 : 0);
}

std::string Rewriter::rewrite(const TaggedForm& word) const {
  // A form that has a more particular entry has this one too.
  if (const auto in_any_case = keys.find(key_for(word, kInLowerCase))) {
    const auto with_xpos = keys.find(key_for(word, kWithXpos));
    return std::string(
        results_of_keys[with_xpos ? *with_xpos
                                  : keys.find(key_for(word, kWithUpos)).value_or(*in_any_case)]);
  }
  if (word.form.size() > kLongestEdited) return std::string(word.form);
  const std::string lower = text::to_lower(word.form);
  const Choice choice = choice_for(word, lower);
  std::vector<int> scores(choice.classes.size());
  weights.score(choice, scores);
  // Being a known word seldom makes up for more, so few results need to be spelled out.
  constexpr int kMostGain = 100;
  const int least = scores.empty() ? 0 : std::ranges::max(scores) - kMostGain;
  const bool is_close =
      std::ranges::count_if(scores, [&](int score) { return score >= least; }) > 1;
  std::pair<int, std::string> best(INT32_MIN, word.form);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] < least) continue;
    std::string result = edits[choice.classes[i]].apply(word.form, lower);
    const int score = scores[i] + (is_close ? weights.own_weight(feature_of(word, result)) : 0);
    if (score > best.first) best = {score, std::move(result)};
  }
  return best.second;
}

}  // namespace wordwarp::tagger
