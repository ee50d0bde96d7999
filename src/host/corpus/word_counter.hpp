#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "text/token.hpp"

namespace wordwarp::corpus {

/// The words that all threads have met. Ids are in no useful order.
struct SharedWords {
  std::mutex mutex;
  base::WordTable table;
  std::vector<std::uint64_t> counts;
  std::uint64_t overlong_tokens = 0;
};

/// One thread's way from tokens to shared ids. It remembers each spelling, so a word is normalised
/// and the lock is taken only when a spelling is new to the thread.
class WordCounter {
 public:
  using Normalize = std::function<std::string(std::string_view)>;
  /// In place of an id, for a token that is too long or of which nothing is left.
  static constexpr std::uint32_t kSkipped = 0xFFFFFFFF;
  /// The memory is cleared past this many spellings, so that threads do not multiply a vocabulary.
  static constexpr std::size_t kDefaultCapacity = 1'200'000;

  WordCounter(SharedWords& shared, Normalize normalize, std::size_t capacity = kDefaultCapacity)
      : shared_(&shared), normalize_(std::move(normalize)), capacity_(capacity) {}

  /// Counts tokens of a chunk's text, and gives their ids.
  void count(std::string_view text, std::span<const text::Token> tokens,
             std::vector<std::uint32_t>& ids);
  /// Whether any id so far was `kSkipped`.
  [[nodiscard]] bool has_skipped() const { return has_skipped_; }
  /// Adds this thread's counts to the shared ones, and forgets its spellings.
  void flush();

 private:
  struct Spelling {
    std::uint32_t id;
    std::uint32_t count;
  };

  void share_new_spellings();

  SharedWords* shared_;
  Normalize normalize_;
  std::size_t capacity_;
  base::WordTable table_;
  std::vector<Spelling> spellings_;
  std::vector<std::uint32_t> overlong_;
  std::uint64_t tokens_counted_ = 0;
  bool has_skipped_ = false;
  base::WordList new_words_;
};

}  // namespace wordwarp::corpus
