#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"

namespace wordwarp::corpus {

/// Sentences laid end to end with the delimiter between their words, so that every word and every
/// phrase that could be joined is a stretch of one text.
class JoinedWords {
 public:
  struct Span {
    std::uint32_t begin;
    std::uint32_t end;
  };

  /// A connector, such as "of", is not counted, and may stand inside a phrase.
  JoinedWords(std::string delimiter, std::span<const std::string> connectors);

  void clear() { size_ = 0; }
  /// Returns where the word lies.
  Span append(std::string_view word);
  [[nodiscard]] bool is_connector(std::string_view word) const {
    return connectors_ && connectors_->find(word);
  }
  /// The text of a span. `WordTable::kKeyPadding` bytes may be read from its start.
  [[nodiscard]] std::string_view operator[](Span span) const {
    return {&text_[span.begin], span.end - span.begin};
  }
  [[nodiscard]] std::string_view delimiter() const { return delimiter_; }
  [[nodiscard]] std::size_t bytes() const { return size_; }

 private:
  std::string delimiter_;
  /// Copies share the table. It is null if there are no connectors.
  std::shared_ptr<const base::WordTable> connectors_;
  std::string text_;
  std::size_t size_ = 0;
};

/// How often each word and each pair of neighbours has occurred, by its spelling. So the pair of
/// "new" and "york" is counted with the word "new_york", as gensim's `Phrases` does.
class PhraseCounts {
 public:
  static constexpr std::size_t kShards = 16;

  /// Sentences that wait to be counted. One batch can be filled while another is counted.
  struct Batch {
    void add_sentence(std::span<const std::string_view> words);

    JoinedWords text;
    std::array<std::vector<JoinedWords::Span>, kShards> spans{};
    std::size_t size = 0;
  };

  /// Counts the batch, and empties it.
  void count(Batch& batch, unsigned threads);

  /// How many spellings have a count.
  [[nodiscard]] std::size_t size() const;
  void prefetch(std::string_view padded) const {
    shards_[shard_of(padded)].table.prefetch(base::WordTable::padded_key(padded));
  }
  [[nodiscard]] std::uint64_t count_of(std::string_view spelling) const;
  /// A count of 0 removes the spelling.
  void set(std::string_view spelling, std::uint64_t count);
  void remove_below(std::uint64_t least);
  void for_each(const std::function<void(std::string_view, std::uint64_t)>& visit) const;

 private:
  struct Shard {
    base::WordTable table;
    std::vector<std::uint64_t> counts;
    /// Of those counts, how many are 0.
    std::size_t removed = 0;

    void count(std::span<const JoinedWords::Span> waiting, const JoinedWords& text);
  };

  /// This hash looks at few bytes, since the one thread that reads sentences must compute it.
  static std::size_t shard_of(std::string_view spelling) {
    if (spelling.empty()) return 0;
    return (spelling.size() + (3U * static_cast<unsigned char>(spelling.front())) +
            (5U * static_cast<unsigned char>(spelling.back()))) %
           kShards;
  }

  std::array<Shard, kShards> shards_;
};

}  // namespace wordwarp::corpus
