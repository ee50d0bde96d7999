// A warp tags a stretch, with a lane for each UPOS tag. For token i and tag t, Viterbi's rule is
//
//   best(i, t) = score(i, t) + the greatest over f of best(i - 1, f) + transition(f, t).
//
// Each lane notes which f that was, and one lane then follows those notes back from the best end. A
// token's XPOS is the class of its UPOS whose features' weights have the greatest sum, with a lane
// for each class, unless its word has a sure XPOS for that UPOS.

#include "kernels/tag.hpp"

#include "kernels/launch.cuh"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {
namespace {

using tagger::kLanes;
using tagger::number_in;
using tagger::ranked;

constexpr std::int32_t kWorst = INT32_MIN;

__device__ __forceinline__ std::int32_t warp_max(std::int32_t value) {
#pragma unroll
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2)
    value = max(value, __shfl_xor_sync(kWholeWarp, value, bit));
  return value;
}

__device__ __forceinline__ std::int32_t own_weight(const tagger::WeightView& table,
                                                   std::uint32_t key) {
  return table.find(key).weights[min(lane_id(), tagger::kClassesInRow - 1)];
}

__device__ __forceinline__ std::int32_t own_score(const TagArguments& in,
                                                  const tagger::Stretch& stretch,
                                                  std::uint32_t at) {
  std::int32_t score = 0;
#pragma unroll
  for (int offset = -tagger::kReach; offset <= tagger::kReach; ++offset)
    score +=
        in.words[in.tokens[at + offset]].scores[tagger::WordRow::first_score(offset) + lane_id()];
  tagger::for_each_pair_feature(
      [&](int offset) -> const tagger::Traits& { return in.words[in.tokens[at + offset]].traits; },
      stretch.style, at == stretch.first ? 1 : 0,
      [&](std::uint32_t key) { score += own_weight(in.network.pairs, key); });
  return static_cast<std::int16_t>(score);  // As the CPU's sums would wrap.
}

__device__ __forceinline__ void choose_upos(const TagArguments& in,
                                            const tagger::Stretch& stretch) {
  const tagger::Tagset& tagset = *in.network.tagset;
  const std::uint32_t end = stretch.first + stretch.size;
  std::int32_t best = own_score(in, stretch, stretch.first);
  for (std::uint32_t at = stretch.first + 1; at < end; ++at) {
    std::int32_t way = kWorst;
    for (unsigned from = 0; from < tagset.tags; ++from) {
      const std::int32_t before = __shfl_sync(kWholeWarp, best, static_cast<int>(from));
      way = max(way, ranked(before + tagset.transitions[from][lane_id()], from, kLanes));
    }
    in.ways[(std::uint64_t{at} * kLanes) + lane_id()] =
        static_cast<std::uint8_t>(number_in(way, kLanes));
    best = (way >> 5) + own_score(in, stretch, at);
  }
  unsigned tag = number_in(
      warp_max(lane_id() < tagset.tags ? ranked(best, lane_id(), kLanes) : kWorst), kLanes);
  __syncwarp();
  for (std::uint32_t at = end - 1; lane_id() == 0; --at) {
    in.tags[at].upos = static_cast<std::uint8_t>(tag);
    if (at == stretch.first) break;
    tag = in.ways[(std::uint64_t{at} * kLanes) + tag];
  }
  __syncwarp();
}

__device__ __forceinline__ void choose_xpos(const TagArguments& in, const tagger::Stretch& stretch,
                                            std::uint32_t at) {
  if (const tagger::Tags sure = in.words[in.tokens[at]].sure; sure.upos == in.tags[at].upos) {
    if (lane_id() == 0) in.tags[at].xpos = sure.xpos;
    return;
  }
  const unsigned classes = in.network.tagset->xpos_classes[in.tags[at].upos];
  std::int32_t best = ranked(INT16_MIN, 0, 256);
  for (unsigned first = 0; classes > 1 && first < classes; first += tagger::kClassesInRow) {
    std::int32_t score = 0;
    tagger::for_each_xpos_feature(
        [&](int offset) -> const tagger::Traits& {
          return in.words[in.tokens[at + offset]].traits;
        },
        [&](int offset) {
          return at + offset - stretch.first < stretch.size ? in.tags[at + offset].upos
                                                            : tagger::kEdgeTag;
        },
        [&](std::uint32_t key) {
          score += own_weight(in.network.xpos, tagger::key_for_class(key, first));
        });
    const bool is_class = lane_id() < tagger::kClassesInRow && first + lane_id() < classes;
    best = max(best, warp_max(is_class ? ranked(score, first + lane_id(), 256) : kWorst));
  }
  if (lane_id() == 0) in.tags[at].xpos = static_cast<std::uint8_t>(number_in(best, 256));
}

__global__ void __launch_bounds__(kWarpSize) tag_kernel(const TagArguments in) {
  const tagger::Stretch stretch = in.stretches[blockIdx.x];
  choose_upos(in, stretch);
  for (std::uint32_t at = stretch.first; at < stretch.first + stretch.size; ++at)
    choose_xpos(in, stretch, at);
}

}  // namespace

void tag(const TagArguments& arguments, std::uint32_t stretches, const device::Stream& stream) {
  launch(tag_kernel, {stretches, kWarpSize}, stream, arguments);
}

}  // namespace wordwarp::kernels
