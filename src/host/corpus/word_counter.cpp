#include "corpus/word_counter.hpp"

#include <algorithm>

#include "text/reading/chunk.hpp"

namespace wordwarp::corpus {
namespace {

static_assert(text::Chunk::kPadding >= base::WordTable::kKeyPadding);

/// Leaves room for one more chunk before a 32-bit count could overflow.
constexpr std::uint64_t kMostTokens = std::uint64_t{1} << 31;
constexpr std::size_t kMeanSpellingBytes = 32;

void intern_all(base::WordTable& table, std::string_view text, std::span<const text::Token> tokens,
                std::span<std::uint32_t> ids) {
  constexpr std::size_t kAtOnce = 512;  // New words' slots are then still in the cache.
  for (std::size_t first = 0; first < tokens.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, tokens.size() - first);
    const auto word_at = [&](std::size_t i) { return tokens[first + i].in(text); };
    table.find_all(count, word_at, &ids[first]);
    for (std::size_t i = 0; i < count; ++i) {
      if (ids[first + i] != base::WordTable::kMissing) continue;
      ids[first + i] = table.intern(word_at(i), base::WordTable::padded_key(word_at(i)));
    }
  }
}

}  // namespace

void WordCounter::count(std::string_view text, std::span<const text::Token> tokens,
                        std::vector<std::uint32_t>& ids) {
  ids.resize(tokens.size());
  intern_all(table_, text, tokens, ids);
  counts_.resize(table_.size());
  for (const std::uint32_t id : ids) ++counts_[id];
  tokens_ += tokens.size();
}

std::uint32_t WordCounter::count(std::string_view token) {
  const std::uint32_t id = table_.intern(token);
  if (id == counts_.size()) counts_.push_back(0);
  ++counts_[id];
  ++tokens_;
  return id;
}

bool WordCounter::is_full() const {
  return table_.size() > capacity_ || tokens_ > kMostTokens ||
         table_.words().text_bytes() > capacity_ * kMeanSpellingBytes;
}

}  // namespace wordwarp::corpus
