#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wordwarp::concord {

inline constexpr int kMaxContext = 1000;

struct SortKey {
  enum class Kind : std::uint8_t {
    kWord,
    kFrequency,
    kDocument,
    kRandom,
    kSense,
    kDistanceInSense
  };

  Kind kind = Kind::kWord;
  /// Of the word, from the node's first.
  int offset = 0;
  bool descending = false;

  [[nodiscard]] bool looks_at_word() const {
    return kind == Kind::kWord || kind == Kind::kFrequency;
  }
  bool operator==(const SortKey&) const = default;
};

/// The keys of a list such as "R1-R3,L1:desc", for a node of that many words.
std::vector<SortKey> parse_sort_keys(std::string_view spec, std::size_t node_words);

}  // namespace wordwarp::concord
