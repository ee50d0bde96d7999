#pragma once

#include <cstdint>

#include "device/resources.hpp"
#include "train/portable/merge_rule.hpp"

namespace wordwarp::kernels {

/// Rows of one matrix on the device, and their records as train/portable/merge_rule.hpp describes
/// them.
struct MergedRows {
  training::RowSlices rows;
  std::uint32_t columns;
  std::uint32_t stride;
  float* weights;
  /// The weights as they were last agreed.
  float* agreed;
  float* sent;
};

/// Writes how each row differs from the agreed one to `sent`.
void pack_changes(const MergedRows& rows, const device::Stream& stream);

/// Adds the merged `records` to the agreed rows or, with `replaces`, overwrites those with them.
/// The weights follow, and keep what they have learnt since `pack_changes`.
void apply_merged(const MergedRows& rows, const float* records, const training::MergeRule& rule,
                  bool replaces, const device::Stream& stream);

}  // namespace wordwarp::kernels
