#pragma once

#include <cstdint>

#include "base/tally_record.hpp"

namespace wordwarp::stats {

/// An n-gram's key is its words above its document's number, so keys sort as the words do.
struct GramShape {
  std::uint32_t n;
  std::uint32_t word_bits;
  std::uint32_t document_bits;

  [[nodiscard]] WORDWARP_PORTABLE base::KeyShape key() const {
    const std::uint32_t bits = document_bits + (n * word_bits);
    return {(bits + 63) / 64, bits, (std::uint64_t{1} << document_bits) - 1};
  }
};

/// N-grams are dealt into buckets that follow each other in the alphabet, so each can be counted
/// by itself. Rare first words share a bucket, and a frequent one has several, by the second word.
struct BucketRule {
  std::uint16_t first;
  std::uint16_t shift;

  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t bucket_of(std::uint64_t second_word) const {
    return first + static_cast<std::uint32_t>(second_word >> shift);
  }
};

}  // namespace wordwarp::stats
