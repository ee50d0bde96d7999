// Merges the replicas' changes to a row. With w a replica's weights and a the last agreed ones:
//
//   pack:   d = w - a, sent as the record (d, |d|^2)
//   apply:  a' = a + rule.scale(sum of |d|^2, |sum of d|^2) * sum of d,   w = a' + (w - a - d)
//
// The sums are over all replicas, and w - a - d is what this one has learnt since it packed. With
// `replaces`, the record is a' itself. A warp takes one row, and a lane every 32nd column.

#include "kernels/merge_rows.hpp"

#include "kernels/launch.cuh"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {
namespace {

constexpr unsigned kRowsPerBlock = 4;

LaunchShape shape_for(const MergedRows& rows) {
  return {(rows.rows.size() + kRowsPerBlock - 1) / kRowsPerBlock, kRowsPerBlock * kWarpSize};
}

__device__ __forceinline__ std::uint32_t index_of_warp() {
  return (blockIdx.x * kRowsPerBlock) + (threadIdx.x / kWarpSize);
}

__device__ __forceinline__ std::uint64_t place_of_record(const MergedRows& rows) {
  return std::uint64_t{index_of_warp()} * (rows.columns + training::kRecordTrailer);
}

__global__ void pack_changes_kernel(const MergedRows in) {
  if (index_of_warp() >= in.rows.size()) return;
  const std::uint64_t row = std::uint64_t{in.rows[index_of_warp()]} * in.stride;
  float* record = in.sent + place_of_record(in);
  float square = 0;
  for (unsigned j = lane_id(); j < in.columns; j += kWarpSize) {
    const float change = in.weights[row + j] - in.agreed[row + j];
    record[j] = change;
    square += change * change;
  }
  square = warp_sum(square);
  if (lane_id() == 0) record[in.columns] = square;
}

struct ApplyArguments {
  MergedRows rows;
  const float* records;
  training::MergeRule rule;
  bool replaces;
};

__global__ void apply_merged_kernel(const ApplyArguments arguments) {
  const MergedRows& in = arguments.rows;
  if (index_of_warp() >= in.rows.size()) return;
  const std::uint64_t row = std::uint64_t{in.rows[index_of_warp()]} * in.stride;
  const float* sent = in.sent + place_of_record(in);
  const float* record = arguments.records + place_of_record(in);
  float square = 0;
  for (unsigned j = lane_id(); j < in.columns; j += kWarpSize) square += record[j] * record[j];
  const float scale = arguments.rule.scale(record[in.columns], warp_sum(square));
  for (unsigned j = lane_id(); j < in.columns; j += kWarpSize) {
    const float before = in.agreed[row + j];
    const float after = arguments.replaces ? record[j] : before + (scale * record[j]);
    in.agreed[row + j] = after;
    in.weights[row + j] = after + (in.weights[row + j] - before - sent[j]);
  }
}

}  // namespace

void pack_changes(const MergedRows& rows, const device::Stream& stream) {
  if (rows.rows.size() > 0) launch(pack_changes_kernel, shape_for(rows), stream, rows);
}

void apply_merged(const MergedRows& rows, const float* records, const training::MergeRule& rule,
                  bool replaces, const device::Stream& stream) {
  if (rows.rows.size() == 0) return;
  launch(apply_merged_kernel, shape_for(rows), stream,
         ApplyArguments{rows, records, rule, replaces});
}

}  // namespace wordwarp::kernels
