#pragma once

#include <cstdint>
#include <string_view>

#include "io/byte_stream.hpp"
#include "vectors/table.hpp"

/// fastText's `.bin`, all little-endian: a magic number and a version, the settings, the
/// dictionary, then the input matrix (words, then buckets) and the output matrix. The oldest files
/// lack the first two, the dictionary's pruning table, and the byte before each matrix.
namespace wordwarp::vectors {

namespace fasttext {

inline constexpr std::int32_t kMagic = 793'712'314;
inline constexpr std::int32_t kVersion = 12;

inline constexpr std::int32_t kHierarchicalSoftmax = 1;
inline constexpr std::int32_t kNegativeSampling = 2;
inline constexpr std::int32_t kCbow = 1;
inline constexpr std::int32_t kSkipGram = 2;
inline constexpr std::int32_t kClassifier = 3;

struct Settings {
  std::int32_t dim;
  std::int32_t window;
  std::int32_t epochs;
  std::int32_t min_count;
  std::int32_t negative;
  std::int32_t word_ngrams;
  std::int32_t loss;
  std::int32_t model;
  std::int32_t buckets;
  std::int32_t shortest;
  std::int32_t longest;
  std::int32_t rate_update_interval;
  double sample;
};
static_assert(sizeof(Settings) == 56, "it is stored as it lies");

}  // namespace fasttext

/// Tells fastText's format from the first `sizeof(Settings)` bytes of a file.
bool is_fasttext(std::string_view start);
Table read_fasttext(io::ByteStream stream, const Context& context, bool keeps_output = false);

void write_fasttext(const Table& table, OutputFile& file, const Context& context);

}  // namespace wordwarp::vectors
