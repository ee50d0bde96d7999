// For each query q, keeps the `count` rows r with the highest dots[q][r] * scales[r], among these
// rows and those of earlier launches. A tie goes to the earlier row.
//
// A warp takes one query, and its lanes score 32 rows at a time. A ballot finds the rows that beat
// the worst one kept, and each of those in turn replaces the worst.

#include "kernels/top_k.hpp"

#include "base/candidate.hpp"
#include "kernels/launch.cuh"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {
namespace {

constexpr unsigned kQueriesPerBlock = 4;
/// Loads that each lane has in flight.
constexpr unsigned kRowsPerLane = 8;

struct BestArguments {
  ScoredTile tile;
  std::uint64_t* best;
  std::uint32_t count;
};

/// One query's candidates. Each lane looks after every 32nd, so none reads what another wrote.
class BestList {
 public:
  __device__ __forceinline__ BestList(std::uint64_t* entries, std::uint32_t count)
      : entries_(entries), count_(count) {
    find_worst();
  }

  [[nodiscard]] __device__ __forceinline__ std::uint64_t worst() const { return worst_; }

  /// The whole warp calls it, with the same candidate.
  __device__ __forceinline__ void replace_worst(std::uint64_t candidate) {
    if (count_below(__ballot_sync(kWholeWarp, own_worst_ == worst_)) == 0 && own_worst_ == worst_)
      entries_[own_place_] = candidate;
    find_worst();
  }

 private:
  __device__ __forceinline__ void find_worst() {
    own_worst_ = ~std::uint64_t{0};
    for (std::uint32_t at = lane_id(); at < count_; at += kWarpSize) {
      const std::uint64_t entry = entries_[at];
      own_place_ = entry < own_worst_ ? at : own_place_;
      own_worst_ = entry < own_worst_ ? entry : own_worst_;
    }
    worst_ = own_worst_;
#pragma unroll
    for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
      const std::uint64_t other = __shfl_xor_sync(kWholeWarp, worst_, bit);
      worst_ = other < worst_ ? other : worst_;
    }
  }

  std::uint64_t* entries_;
  std::uint32_t count_;
  std::uint64_t worst_ = 0;
  std::uint64_t own_worst_ = 0;
  std::uint32_t own_place_ = 0;
};

/// Once a query's list is good, nearly every row costs only one comparison.
__global__ void keep_best_kernel(const BestArguments in) {
  const ScoredTile& tile = in.tile;
  const std::uint64_t query = (blockIdx.x * kQueriesPerBlock) + (threadIdx.x / kWarpSize);
  if (query >= tile.queries) return;
  const float* dots = tile.dots + (query * tile.rows);
  BestList list(in.best + (query * in.count), in.count);
  for (std::uint32_t first = 0; first < tile.rows; first += kRowsPerLane * kWarpSize) {
    std::uint64_t candidates[kRowsPerLane];
#pragma unroll
    for (unsigned i = 0; i < kRowsPerLane; ++i) {
      const std::uint32_t row = first + (i * kWarpSize) + lane_id();
      candidates[i] = row < tile.rows
                          ? base::make_candidate(__ldg(dots + row) * __ldg(tile.scales + row),
                                                 tile.first_row + row)
                          : 0;
    }
#pragma unroll
    for (std::uint64_t& candidate : candidates) {
      while (const unsigned better = __ballot_sync(kWholeWarp, candidate > list.worst())) {
        const unsigned lane = __popc((better ^ (better - 1)) >> 1);
        list.replace_worst(__shfl_sync(kWholeWarp, candidate, static_cast<int>(lane)));
        if (lane_id() == lane) candidate = 0;
      }
    }
  }
}

}  // namespace

void keep_best(const ScoredTile& tile, std::uint64_t* best, std::uint32_t count,
               const device::Stream& stream) {
  launch(keep_best_kernel,
         {(tile.queries + kQueriesPerBlock - 1) / kQueriesPerBlock, kQueriesPerBlock * kWarpSize},
         stream, BestArguments{tile, best, count});
}

}  // namespace wordwarp::kernels
