#include "corpus/vocabulary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/word_table.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::corpus {
namespace {

struct Entry {
  std::uint64_t count;
  std::string_view word;
};

void sort_by_count(std::vector<Entry>& entries) {
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.count != b.count ? a.count > b.count : a.word < b.word;
  });
}

std::string name_inputs(std::span<const std::string> paths) {
  const std::string first = paths.front() == "-" ? "standard input" : paths.front();
  return paths.size() == 1 ? first : first + " and " + count_of(paths.size() - 1, "other path");
}

}  // namespace

void throw_no_words(std::span<const std::string> paths) {
  if (paths.empty()) throw UsageError("no text to read; name a file or a folder");
  throw InputError(fmt::format("found no words in {}; the input is empty or holds no plain text",
                               name_inputs(paths)));
}

Vocabulary choose_vocabulary(const base::WordList& words, std::span<const std::uint64_t> counts,
                             const CorpusOptions& options, std::span<const std::string> paths) {
  const std::uint64_t tokens = std::reduce(counts.begin(), counts.end());
  if (tokens == 0) throw_no_words(paths);

  base::WordTable known_ids;
  std::vector<Entry> known;
  for (std::size_t id = 0; options.known && id < options.known->counts.size(); ++id) {
    known_ids.intern(options.known->words[id]);
    known.push_back({options.known->counts[id], options.known->words[id]});
  }
  std::vector<Entry> entries;
  bool any_known = false;
  for (std::size_t id = 0; id < words.size(); ++id) {
    if (const auto known_id = known.empty() ? std::nullopt : known_ids.find(words[id])) {
      known[*known_id].count += counts[id];
      any_known = true;
    } else if (counts[id] >= options.min_count) {
      entries.push_back({counts[id], words[id]});
    }
  }
  if (options.fixed_vocabulary && options.known) {
    if (any_known) return *options.known;
    throw InputError(fmt::format(
        "{} has none of the words in {}; check the tokeniser's flags", name_inputs(paths),
        options.vocabulary_file.empty() ? "the model" : options.vocabulary_file));
  }
  sort_by_count(entries);
  if (options.max_vocabulary > 0) {
    const std::uint64_t room =
        options.max_vocabulary - std::min(options.max_vocabulary, known.size());
    entries.resize(std::min<std::uint64_t>(entries.size(), room));
  }
  if (entries.empty() && !any_known) {
    throw InputError(fmt::format(
        "no word in {} reaches --min-count {} (of {}, the commonest occurs {}); lower --min-count "
        "or give more text",
        name_inputs(paths), options.min_count, count_of(tokens, "token"),
        count_of(std::ranges::max(counts), "time")));
  }
  if (!known.empty()) {
    entries.insert(entries.end(), known.begin(), known.end());
    sort_by_count(entries);
  }

  Vocabulary vocabulary;
  for (const auto& [count, word] : entries) {
    vocabulary.words.push_back(word);
    vocabulary.counts.push_back(count);
  }
  return vocabulary;
}

}  // namespace wordwarp::corpus
