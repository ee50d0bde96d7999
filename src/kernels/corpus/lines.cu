// Orders hits by comparing their keys in turn. A key that names the word at some distance from the
// node, of rank r among the V words of the alphabet, has the value
//
//   r + 1 if it rises,   V - r if it falls,   0 if the document or the node has no word there.
//
// The other keys are the document's number, and random bits that follow from the hit's position. A
// thread takes one hit. It packs several keys into 64 bits for a radix sort, or compares the hit
// with others for choose.cuh, or writes the hit's record.

#include "kernels/corpus/lines.hpp"

#include "kernels/choose.cuh"
#include "kernels/corpus/slab.cuh"

namespace wordwarp::kernels {
namespace {

using Kind = LineKey::Kind;

struct KeyedLines {
  struct Line {
    std::uint32_t start;
    std::uint32_t length;
    Scope document;
  };

  Lines lines;

  [[nodiscard]] __device__ __forceinline__ std::uint32_t size() const { return *lines.hits.count; }
  [[nodiscard]] __device__ __forceinline__ Line at(std::uint32_t hit) const {
    const std::uint32_t start = lines.hits.places[hit];
    return {start, lines.hits.lengths[start], scope_at(lines.slab, lines.documents, start)};
  }
  [[nodiscard]] __device__ __forceinline__ bool is_eligible(const Line& /*line*/) const {
    return true;
  }

  [[nodiscard]] __device__ __forceinline__ std::uint64_t value_of(const Line& line,
                                                                  const LineKey& key) const {
    if (key.kind >= Kind::kDocument) {
      const std::uint64_t draw = base::random_bits(lines.seed, lines.slab.origin + line.start);
      if (key.kind == Kind::kDraw) return draw;
      const auto value =
          key.kind == Kind::kRandom ? static_cast<std::uint32_t>(draw) : line.document.document;
      return key.descending ? ~value : value;
    }
    if (key.kind == Kind::kNode && key.distance >= line.length) return 0;
    const std::uint32_t place =
        key.kind == Kind::kLeft
            ? line.start - 1 - key.distance
            : line.start + key.distance + (key.kind == Kind::kRight ? line.length : 0);
    if (!line.document.holds(place)) return 0;
    const std::uint32_t word = word_at(lines.slab, lines.words, place);
    return key.descending ? lines.words.count - word : word + 1;
  }

  [[nodiscard]] __device__ __forceinline__ int compare(const Line& a, const Line& b) const {
    for (std::uint32_t i = 0; i < lines.key_count; ++i) {
      LineKey key = lines.keys[i];
      const bool is_whole_node = key.kind == Kind::kWholeNode;
      if (is_whole_node) key.kind = Kind::kNode;
      for (std::uint32_t words = is_whole_node ? max(a.length, b.length) : 1; words > 0; --words) {
        if (const int order = order_of(value_of(a, key), value_of(b, key)); order != 0)
          return order;
        ++key.distance;
      }
    }
    return 0;
  }
};

struct PackArguments {
  KeyedLines keyed;
  KeyGroup group;
  const std::uint32_t* order;
  std::uint32_t count;
  std::uint64_t* packed;
};

__global__ void pack_line_keys_kernel(const PackArguments in) {
  for (const std::uint32_t at : items_of_thread(in.count)) {
    const KeyedLines::Line line = in.keyed.at(in.order[at]);
    std::uint64_t packed = 0;
    for (std::uint32_t i = 0; i < in.group.count; ++i) {
      const LineKey key = in.keyed.lines.keys[in.group.last - i];
      packed |= in.keyed.value_of(line, key) << in.group.shift_of(i);
    }
    in.packed[at] = packed;
  }
}

struct WriteArguments {
  std::uint64_t origin;
  Hits hits;
  Choice choice;
  RecordBatch batch;
};

__global__ void write_hits_kernel(const WriteArguments in) {
  for (const std::uint32_t i : items_of_thread(in.batch.size)) {
    const std::uint32_t row = in.batch.first + i;
    if (row >= *in.choice.count) return;
    const std::uint32_t start =
        in.hits.places[in.choice.items != nullptr ? in.choice.items[row] : row];
    in.batch.out[i] = ((in.origin + start) << kHitLengthBits) | in.hits.lengths[start];
  }
}

}  // namespace

Choice choose_lines(const Lines& lines, std::uint64_t limit, device::Workspace& space) {
  return choose(KeyedLines{lines}, lines.hits.most, limit, space);
}

void pack_line_keys(const Lines& lines, const KeyGroup& group, const std::uint32_t* order,
                    std::uint32_t count, std::uint64_t* packed, device::Workspace& space) {
  launch_over(count, pack_line_keys_kernel, space,
              PackArguments{{lines}, group, order, count, packed});
}

void write_hits(const Lines& lines, const Choice& choice, const RecordBatch& batch,
                device::Workspace& space) {
  launch_over(batch.size, write_hits_kernel, space,
              WriteArguments{lines.slab.origin, lines.hits, choice, batch});
}

}  // namespace wordwarp::kernels
