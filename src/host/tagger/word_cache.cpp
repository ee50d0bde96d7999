#include "tagger/word_cache.hpp"

#include <algorithm>

#include "tagger/scorer.hpp"
#include "text/tables/cells.hpp"
#include "text/tokens/sentence_breaks.hpp"
#include "text/unicode.hpp"

namespace wordwarp::tagger {
namespace {

bool is_stop(std::string_view word) {
  std::size_t end = word.size();
  return end > 0 && text::may_end_sentence(text::previous_code_point(word, end)) &&
         !text::holds_letter_or_digit(word);
}

/// The words of a contraction, which are in lower case, with the capitals of what was written.
std::vector<std::string> in_case_of(std::string_view written, std::string_view joined) {
  std::vector<std::string> words(1);
  for (const char byte : joined) {
    if (byte == kWordBreak) words.emplace_back();
    if (byte != kWordBreak) words.back() += byte;
  }
  std::erase(words, "");
  const std::string lower = text::to_lower(written);
  if (lower == written || words.empty()) return words;
  const bool is_shouted =
      Spelling(written).kinds().find(Spelling::kSmall) == std::string_view::npos;
  std::size_t at = 0;
  for (std::string& word : words) {
    const std::size_t found =
        lower.size() == written.size() ? lower.find(word, at) : std::string::npos;
    const bool is_first = &word == words.data();
    if (found <= at + 1 && (!is_first || found == 0) &&
        text::is_utf8(written.substr(found, word.size()))) {
      at = found + word.size();
      word = written.substr(found, word.size());
    } else if (is_shouted) {
      word = text::to_upper(word);
    } else if (is_first) {
      word = text::capitalised(word);
    }
  }
  return words;
}

}  // namespace

WordCache::WordCache(const Model& model) : model_(&model), cutter_(model.lexicon) { add_word(""); }

std::size_t WordCache::bytes() const {
  constexpr std::size_t kTableBytes = 48;
  return (words_.size() * (sizeof(WordRow) + sizeof(Entry) + kTableBytes)) +
         (runs_.size() * kTableBytes) + (parts_.size() * sizeof(Part)) +
         (3 * runs_.words().text_bytes());
}

void WordCache::find_runs(std::string_view padded_text, std::span<const text::Token> runs,
                          std::vector<std::uint32_t>& numbers) const {
  numbers.resize(runs.size());
  runs_.find_all(
      runs.size(), [&](std::size_t i) { return runs[i].in(padded_text); }, numbers.data());
}

void WordCache::prefetch_new_run(std::string_view padded_run) const {
  runs_.prefetch(base::WordTable::padded_key(padded_run));
  // Most are a word and a mark.
  padded_run.remove_suffix(text::is_ascii_letter(padded_run.back()) ? 0 : 1);
  const base::WordTable::Key word = base::WordTable::padded_key(padded_run);
  words_.prefetch(word);
  model_->lexicon.words.prefetch(word);
}

std::uint32_t WordCache::add_run(std::string_view run, Following following) {
  key_ = run;
  // So `find_runs` never finds a run whose cutting depends on what follows.
  if (run.ends_with('.')) key_.append({' ', static_cast<char>(following)});
  const std::uint32_t number = runs_.intern(key_);
  if (number + 1 < first_parts_.size()) return number;
  if (std::ranges::all_of(run, text::is_ascii_letter)) {
    add_parts(run, text::make_token(0, run.size()));
  } else {
    cutter_.take(run, following);
    for (const text::Token token : cutter_.cut(model_->cut_weights, model_->sure_cuts))
      add_parts(run, token);
  }
  first_parts_.push_back(static_cast<std::uint32_t>(parts_.size()));
  return number;
}

void WordCache::add_parts(std::string_view run, text::Token token) {
  const std::string_view written = token.in(run);
  if (const auto known = words_.find(written); known && entries_[*known].is_whole_token)
    return parts_.push_back({token, *known, false});
  const std::string form = plain_form(written);
  const std::string joined = model_->contractions.rewrite({text::to_lower(form)});
  const std::vector<std::string> words = joined.find(kWordBreak) == std::string::npos
                                             ? std::vector<std::string>()
                                             : in_case_of(form, joined);
  if (words.size() < 2) {
    // A word that a soft hyphen broke holds a line's end.
    parts_.push_back(
        {token, add_word(std::ranges::any_of(written, text::is_control) ? form : written), false});
    entries_[parts_.back().word].is_whole_token = true;
    return;
  }
  for (const std::string& word : words) {
    parts_.push_back({token, add_word(word), &word == words.data()});
    token.begin = token.end;
  }
}

std::uint32_t WordCache::add_word(std::string_view word) {
  const std::uint32_t number = words_.intern(word);
  if (number < entries_.size()) return number;
  features_.describe(plain_form(word), model_->lexicon);
  if (number == rows_.size()) rows_.resize(std::max<std::size_t>(1024, 2 * rows_.size()));
  sum_word(features_, model_->word_weights, rows_[number]);
  entries_.push_back({{features_.initial(), is_stop(word), text::is_abbreviation(word)}});
  return number;
}

void WordCache::prefetch_reading(std::uint32_t word) const {
  const std::uint32_t last = entries_[word].last_reading;
  if (last == kNoReading) return;
  __builtin_prefetch(&readings_[last]);
  __builtin_prefetch(&lemmas_.offsets()[last]);
  __builtin_prefetch(&words_.words().offsets()[word]);
}

void WordCache::prefetch_texts(std::uint32_t word) const {
  if (entries_[word].last_reading == kNoReading) return;
  __builtin_prefetch(lemmas_[entries_[word].last_reading].data());
  __builtin_prefetch(spelling(word).data());
}

WordCache::Reading& WordCache::reading(std::uint32_t word, Tags tags) {
  const auto is_it = [&](std::uint32_t at) {
    return readings_[at].tags.upos == tags.upos && readings_[at].tags.xpos == tags.xpos;
  };
  std::uint32_t& last = entries_[word].last_reading;
  std::uint32_t* link = &last;
  while (*link != kNoReading && !is_it(*link)) link = &readings_[*link].earlier;
  if (*link == kNoReading) {
    const Rewriter& known = model_->lemmas;
    lemmas_.push_back(known.keys.size() == 0
                          ? ""
                          : known.rewrite({plain_form(spelling(word)), tags.upos, tags.xpos}));
    const std::uint32_t earlier = std::exchange(last, static_cast<std::uint32_t>(readings_.size()));
    return readings_.emplace_back(Reading{tags, earlier, 0, 0});
  }
  if (link != &last) {
    // The reading moves to the front, so that a word's usual one is found at once.
    const std::uint32_t found = std::exchange(*link, readings_[*link].earlier);
    readings_[found].earlier = std::exchange(last, found);
  }
  return readings_[last];
}

}  // namespace wordwarp::tagger
