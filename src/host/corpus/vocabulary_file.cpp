#include "corpus/vocabulary_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/token_id.hpp"
#include "base/word_table.hpp"
#include "corpus/vocabulary.hpp"
#include "sync/communicator.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::corpus {

Vocabulary read_vocabulary_file(const CorpusOptions& options, const Context& context) {
  constexpr std::uint64_t kMostCount = std::uint64_t{1} << 50;  // So that their sum is sound.
  const std::string& path = options.vocabulary_file;
  const std::string text = read_text_file(path, context, options.text.encoding);
  base::WordTable words;
  std::vector<std::uint64_t> counts;
  text::DelimitedReader lines(text, text::kNoDelimiter, text::Quotes::kAreText);
  for (text::Row row; lines.next(row);) {
    const std::string_view line = trim(row.cells.at(0));
    if (line.empty()) continue;
    const std::string_view digits = line.substr(line.find_last_of(" \t") + 1);
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
    if (error != std::errc() || end != digits.end() || count > kMostCount) {
      throw InputError(
          fmt::format("{}, line {}: expected a word, a space and its count, and found \"{:.200}\"",
                      path, row.line, printable(line)));
    }
    // word2vec.c takes some of Unicode's spaces for words, which no token here can be.
    const std::string word = text::to_nfc(trim(line.substr(0, line.size() - digits.size())));
    if (word.empty() || word == kEndOfSentence || count == 0) continue;
    const std::uint32_t id = words.intern(word);
    counts.resize(words.size());
    counts[id] += count;
  }
  return choose_vocabulary(
      words.words(), counts,
      {.min_count = options.min_count, .max_vocabulary = options.max_vocabulary}, {&path, 1});
}

std::uint64_t count_sentences(const CorpusData& corpus, const Context& context) {
  const auto own =
      corpus.ids.subspan(corpus.shard.own.begin - corpus.shard.first, corpus.shard.own.size());
  const auto counts = sync::gather_values<std::uint64_t>(
      context, {static_cast<std::uint64_t>(std::ranges::count_if(own, base::starts_sentence))});
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace wordwarp::corpus
