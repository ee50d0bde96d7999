#pragma once

#include <cstdint>

#include "base/portable.hpp"

/// A tally reduces sorted keys to records. A key is an integer of some 64-bit words, the low one
/// first, and its lowest bits are the number of a group, such as a document. A record is a key
/// without those bits, and then this many words: how often the key occurs, and in how many groups.
namespace wordwarp::base {

inline constexpr std::uint32_t kTallyWords = 2;

/// Flags in a record's count of groups, set if the key occurs in the job's first or last group.
/// With them, the tallies of two stretches that share a group can be added without counting it
/// twice.
inline constexpr std::uint64_t kInFirstGroup = std::uint64_t{1} << 63;
inline constexpr std::uint64_t kInLastGroup = std::uint64_t{1} << 62;

struct KeyShape {
  std::uint32_t words = 1;
  std::uint32_t bits = 64;
  std::uint64_t group_mask = 0;

  [[nodiscard]] WORDWARP_PORTABLE bool differ(const std::uint64_t* a,
                                              const std::uint64_t* b) const {
    std::uint64_t difference = (a[0] ^ b[0]) & ~group_mask;
    for (std::uint32_t word = 1; word < words; ++word) difference |= a[word] ^ b[word];
    return difference != 0;
  }
};

/// By key, rising; or by count or by groups, falling, and then by key.
enum class RecordOrder : std::uint8_t { kKey, kCount, kGroups };

/// Which records are wanted: the first `limit` in some order, of those that occur often enough.
struct RecordFilter {
  std::uint64_t min_count = 0;
  std::uint64_t limit = ~std::uint64_t{0};
  RecordOrder order = RecordOrder::kKey;
  std::uint64_t min_groups = 0;
};

struct TallyJob {
  KeyShape shape;
  std::uint64_t first_group = 0;
  std::uint64_t last_group = 0;

  /// Writes the record for the equal keys from `first` to `last`, both included.
  WORDWARP_PORTABLE void write_record(const std::uint64_t* first, const std::uint64_t* last,
                                      std::uint64_t count, std::uint64_t groups,
                                      std::uint64_t* record) const {
    record[0] = first[0] & ~shape.group_mask;
    for (std::uint32_t word = 1; word < shape.words; ++word) record[word] = first[word];
    record[shape.words] = count;
    record[shape.words + 1] = groups |
                              ((first[0] & shape.group_mask) == first_group ? kInFirstGroup : 0) |
                              ((last[0] & shape.group_mask) == last_group ? kInLastGroup : 0);
  }
};

}  // namespace wordwarp::base
