#include "corpus/word_totals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/parallel.hpp"
#include "text/tokens/normalize.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::corpus {

struct WordTotals::Sorted {
  struct Entry {
    std::uint32_t spelling;
    std::uint32_t count;
    std::uint32_t id;
  };
  struct Bundle {
    base::WordList words;
    std::vector<Entry> entries;
  };

  std::array<Bundle, kParts> bundles;
  std::uint64_t overlong_tokens = 0;
};

std::uint32_t WordTotals::part_of(std::string_view word) {
  return std::hash<std::string_view>()(word) % kParts;
}

WordTotals::Sorted WordTotals::sort_into_parts(const WordCounter& counter) const {
  Sorted sorted;
  for (std::uint32_t spelling = 0; spelling < counter.counts().size(); ++spelling) {
    const std::string_view typed = counter.spellings()[spelling];
    const std::string word = options_ ? text::normalize(typed, *options_) : std::string(typed);
    const std::uint32_t count = counter.counts()[spelling];
    if (options_ && word.size() > text::kMaxWordBytes) {
      sorted.overlong_tokens += count;
    } else if (!options_ || !word.empty()) {
      Sorted::Bundle& bundle = sorted.bundles[part_of(word)];
      bundle.words.push_back(word);
      bundle.entries.push_back({spelling, count, kDropped});
    }
  }
  return sorted;
}

std::vector<std::vector<std::uint32_t>> WordTotals::add(
    std::span<const WordCounter* const> counters, unsigned threads) {
  std::vector<Sorted> sorted(counters.size());
  base::parallel_for(counters.size(), threads,
                     [&](std::size_t i, unsigned) { sorted[i] = sort_into_parts(*counters[i]); });
  for (const Sorted& each : sorted) overlong_tokens_ += each.overlong_tokens;

  base::parallel_for(kParts, threads, [&](std::size_t number, unsigned) {
    Part& part = parts_[number];
    for (Sorted& each : sorted) {
      auto& [words, entries] = each.bundles[number];
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::uint32_t index = part.table.intern(words[i]);
        if (index == part.counts.size()) part.counts.push_back(0);
        part.counts[index] += entries[i].count;
        entries[i].id = (index * kParts) + static_cast<std::uint32_t>(number);
      }
    }
    if (part.table.size() > base::WordTable::kMaxWords / kParts) {
      throw InputError(
          fmt::format("the text has more than about {} distinct words, which is the limit",
                      format_count(base::WordTable::kMaxWords)));
    }
  });

  std::vector<std::vector<std::uint32_t>> ids(counters.size());
  base::parallel_for(counters.size(), threads, [&](std::size_t i, unsigned) {
    ids[i].resize(counters[i]->counts().size(), kDropped);
    for (const Sorted::Bundle& bundle : sorted[i].bundles) {
      for (const Sorted::Entry& entry : bundle.entries) ids[i][entry.spelling] = entry.id;
    }
  });
  return ids;
}

Vocabulary WordTotals::list() const {
  Vocabulary all;
  for (const Part& part : parts_) {
    for (std::size_t i = 0; i < part.table.size(); ++i) all.words.push_back(part.table.words()[i]);
    all.counts.insert(all.counts.end(), part.counts.begin(), part.counts.end());
  }
  return all;
}

std::vector<std::uint32_t> WordTotals::final_ids_in(const base::WordList& words,
                                                    unsigned threads) const {
  constexpr std::size_t kWordsPerTask = 8192;
  std::size_t longest = 0;
  for (const Part& part : parts_) longest = std::max(longest, part.table.size());
  std::vector<std::uint32_t> final_ids(longest * kParts, kDropped);
  base::parallel_ranges(words.size(), kWordsPerTask, threads, [&](auto begin, auto end) {
    for (std::size_t final_id = begin; final_id < end; ++final_id) {
      const std::uint32_t number = part_of(words[final_id]);
      if (const auto index = parts_[number].table.find(words[final_id]))
        final_ids[(*index * kParts) + number] = static_cast<std::uint32_t>(final_id);
    }
  });
  return final_ids;
}

}  // namespace wordwarp::corpus
