#pragma once

#include <cstdint>
#include <string>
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
    kDistanceInSense,
    /// A field of the line, or a layer of one of its tokens.
    kNamed,
  };

  Kind kind = Kind::kWord;
  /// The offset of the word to sort by, from the node's first word.
  int offset = 0;
  bool descending = false;
  std::string name;
  /// Whether a place stood before the name, as in R1.pos. The name must then be a layer's.
  bool has_place = false;
  /// Where the name stood in the list, from 1.
  std::size_t item = 0;

  [[nodiscard]] bool looks_at_word() const {
    return kind == Kind::kWord || kind == Kind::kFrequency;
  }
  bool operator==(const SortKey&) const = default;
};

/// The keys of a list such as "R1-R3,L1:desc", for a node of that many words.
std::vector<SortKey> parse_sort_keys(std::string_view spec, std::size_t node_words);

/// Throws the error for a key that names no field or layer.
[[noreturn]] void throw_no_key(const SortKey& key, std::string_view what_exists);

}  // namespace wordwarp::concord
