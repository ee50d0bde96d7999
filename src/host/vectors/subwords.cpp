#include "vectors/subwords.hpp"

#include <algorithm>
#include <string>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::vectors {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

/// FNV-1a, but that fastText widens each byte with its sign.
std::uint32_t hash_in(std::uint32_t hash, char byte) {
  constexpr std::uint32_t kPrime = 16'777'619;
  return (hash ^ static_cast<std::uint32_t>(static_cast<std::int8_t>(byte))) * kPrime;
}

}  // namespace

std::vector<std::uint32_t> buckets_of(std::string_view word, const SubwordOptions& options) {
  constexpr std::uint32_t kEmptyHash = 2'166'136'261;
  const std::string marked = '<' + std::string(word) + '>';
  std::vector<std::uint32_t> buckets;
  buckets.reserve(4 * marked.size());
  for (std::size_t begin = 0; begin < marked.size(); ++begin) {
    if (continues_character(marked[begin])) continue;
    std::uint32_t hash = kEmptyHash;
    std::size_t end = begin;
    for (int length = 1; length <= options.longest && end < marked.size(); ++length) {
      do {
        hash = hash_in(hash, marked[end++]);
      } while (end < marked.size() && continues_character(marked[end]));
      const bool is_bare_mark = length == 1 && (begin == 0 || end == marked.size());
      if (length >= options.shortest && !is_bare_mark) buckets.push_back(hash % options.buckets);
    }
  }
  return buckets;
}

void Subwords::compose(std::string_view word, std::optional<std::size_t> id,
                       std::span<float> vector) const {
  const auto add = [&](std::uint32_t row) {
    std::ranges::transform(vector, rows.row(row), vector.begin(), std::plus());
  };
  if (id) add(word_rows[*id]);
  const std::vector<std::uint32_t> buckets = buckets_of(word, options);
  for (const std::uint32_t bucket : buckets) {
    const auto found = std::ranges::lower_bound(bucket_rows, bucket, {}, &BucketRow::bucket);
    if (found != bucket_rows.end() && found->bucket == bucket) add(found->row);
  }
  const auto count = static_cast<float>(std::max<std::size_t>(buckets.size() + (id ? 1 : 0), 1));
  for (float& value : vector) value /= count;
}

base::Matrix Subwords::compose_all(const base::WordList& words, const Context& context) const {
  base::Matrix vectors(words.size(), rows.columns());
  base::parallel_ranges(words.size(), 1024, thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(context);
                          for (std::size_t id = begin; id < end; ++id)
                            compose(words[id], id, vectors.row(id));
                        });
  return vectors;
}

}  // namespace wordwarp::vectors
