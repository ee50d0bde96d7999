// Scores as the CoNLL 2018 shared task did: a word is right if it has the treebank's place in the
// text, or inside a contraction its spelling, and a label counts only on a word that is right.

#include <algorithm>

#include "base/context.hpp"
#include "tagger/annotator.hpp"
#include "tagger/treebank.hpp"
#include "text/unicode.hpp"
#include "wordwarp/tagger.hpp"

namespace wordwarp {
namespace tagger {
namespace {

struct Counts {
  void add(const Word& right, const Word& found) {
    ++words;
    upos += right.upos == found.upos ? 1 : 0;
    xpos += right.xpos == found.xpos ? 1 : 0;
    // Any lemma is right where the treebank has none.
    lemmas += right.lemma.empty() || right.lemma == found.lemma ? 1 : 0;
  }

  std::size_t found_words = 0;
  std::size_t words = 0;
  std::size_t upos = 0;
  std::size_t xpos = 0;
  std::size_t lemmas = 0;
};

/// The words with their places in the whole text, which has a blank line after each sentence.
std::vector<Word> lay_out(std::span<const Sentence> sentences, bool gives_tokens,
                          text::Chunk& chunk) {
  std::string text;
  std::vector<Word> words;
  for (const Sentence& sentence : sentences) {
    for (Word word : sentence.words) {
      word.written =
          text::make_token(text.size() + word.written.begin, text.size() + word.written.end);
      words.push_back(std::move(word));
    }
    text.append(sentence.text).append("\n\n");
  }
  chunk.assign(text);
  if (!gives_tokens) return words;
  chunk.layer_names.clear();
  for (const std::string_view name : text::kUsualLayers) chunk.layer_names.push_back(name);
  for (const Word& word : words) {
    const bool starts = word.written.begin == 0 || text[word.written.begin - 1] == '\n';
    chunk.given.push_back({word.written,
                           starts ? text::SentenceMark::kStarts : text::SentenceMark::kContinues,
                           false, static_cast<std::uint32_t>(chunk.labels.size())});
    chunk.labels.add(text::kWordLayer, word.form);
  }
  return words;
}

std::vector<Word> words_of(const text::Chunk& chunk) {
  std::vector<Sentence> sentences;
  collect_sentences(chunk, sentences);
  std::vector<Word> words;
  for (Sentence& sentence : sentences) std::ranges::move(sentence.words, std::back_inserter(words));
  for (std::size_t i = 0; i < words.size(); ++i) words[i].written = chunk.given[i].token;
  return words;
}

bool is_later_word(const Word& word) { return word.written.begin == word.written.end; }

/// Pairs the treebank's words with the tagger's. Both spans cover the same text, and share no token
/// edge inside it.
void match(std::span<const Word> right, std::span<const Word> found, Counts& counts) {
  if (std::ranges::none_of(right, is_later_word) && std::ranges::none_of(found, is_later_word)) {
    if (right.size() == 1 && found.size() == 1) counts.add(right[0], found[0]);
    return;
  }
  for (const Word& word : right) {
    const auto same = std::ranges::find(found, text::to_lower(word.form),
                                        [](const Word& own) { return text::to_lower(own.form); });
    if (same == found.end()) continue;
    counts.add(word, *same);
    found = {same + 1, found.end()};
  }
}

void align(std::span<const Word> right, std::span<const Word> found, Counts& counts) {
  counts.found_words += found.size();
  const auto past_token = [](std::span<const Word> words, std::size_t at) {
    return std::ranges::find_if_not(words.subspan(at + 1), is_later_word) - words.begin();
  };
  while (!right.empty() && !found.empty()) {
    std::size_t i = past_token(right, 0);
    std::size_t k = past_token(found, 0);
    while (right[i - 1].written.end != found[k - 1].written.end) {
      const bool is_right_behind = right[i - 1].written.end < found[k - 1].written.end;
      if (is_right_behind ? i == right.size() : k == found.size()) break;
      (is_right_behind ? i : k) = is_right_behind ? past_token(right, i) : past_token(found, k);
    }
    match(right.first(i), found.first(k), counts);
    right = right.subspan(i);
    found = found.subspan(k);
  }
}

TagScores score(std::span<const Sentence> sentences, bool gives_tokens, Annotator& annotator,
                const Context& context) {
  constexpr std::size_t kSentencesAtOnce = 2000;
  Counts counts;
  text::Chunk chunk;
  for (std::size_t first = 0; first < sentences.size(); first += kSentencesAtOnce) {
    base::throw_if_cancelled(context);
    const std::vector<Word> right =
        lay_out(sentences.subspan(first, std::min(kSentencesAtOnce, sentences.size() - first)),
                gives_tokens, chunk);
    annotator.annotate(chunk);
    align(right, words_of(chunk), counts);
  }
  const auto f1 = [&](std::size_t count) {
    return 2 * static_cast<double>(count) /
           static_cast<double>(count_words(sentences) + counts.found_words);
  };
  const auto has = [&](std::string Word::* label) {
    return std::ranges::any_of(sentences, [&](const Sentence& sentence) {
      return std::ranges::any_of(sentence.words,
                                 [&](const Word& word) { return !(word.*label).empty(); });
    });
  };
  TagScores scores{f1(counts.words), f1(counts.upos)};
  if (has(&Word::xpos)) scores.xpos = f1(counts.xpos);
  if (has(&Word::lemma)) scores.lemmas = f1(counts.lemmas);
  return scores;
}

}  // namespace
}  // namespace tagger

TaggerScores Tagger::evaluate(std::span<const std::string> treebanks, const Placement& placement,
                              const Context& context) const {
  const std::vector<tagger::Sentence> sentences = tagger::read_treebank(treebanks, context);
  tagger::Tagging tagging(model_, placement, context);
  tagger::Annotator annotator(tagging, SentenceUnit::kParagraph);
  return {tagger::count_words(sentences), tagger::score(sentences, true, annotator, context),
          tagger::score(sentences, false, annotator, context), tagging.backend()};
}

}  // namespace wordwarp
