#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "text/tokens/token.hpp"

namespace wordwarp::corpus {

/// One thread's count of the spellings that it meets, under numbers of its own.
class WordCounter {
 public:
  /// The counter is full past this many spellings, so that threads do not each hold a large
  /// vocabulary.
  static constexpr std::size_t kDefaultCapacity = 1'200'000;

  explicit WordCounter(std::size_t capacity) : capacity_(capacity) {}

  /// Counts tokens of a chunk's text, and gives their numbers.
  void count(std::string_view text, std::span<const text::Token> tokens,
             std::vector<std::uint32_t>& ids);
  std::uint32_t count(std::string_view token);
  /// Whether it is time to add up the counts. A full counter still has room for one more chunk.
  [[nodiscard]] bool is_full() const;
  void clear() { *this = WordCounter(capacity_); }

  [[nodiscard]] const base::WordList& spellings() const { return table_.words(); }
  [[nodiscard]] std::span<const std::uint32_t> counts() const { return counts_; }

 private:
  std::size_t capacity_;
  base::WordTable table_;
  std::vector<std::uint32_t> counts_;
  std::uint64_t tokens_ = 0;
};

}  // namespace wordwarp::corpus
