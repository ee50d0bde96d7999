#pragma once

#include <cstdint>

#include "base/tally_record.hpp"
#include "device/workspace.hpp"
#include "kernels/choose.hpp"

/// Sorts keys and reduces them to records. Every pointer is to device memory.
namespace wordwarp::kernels {

/// Rising places among the sorted keys.
struct RunStarts {
  const std::uint32_t* places;
  const std::uint32_t* count;
};

/// Sorted keys, with the places where a record starts, and where a group starts within one.
struct Tally {
  const std::uint64_t* keys;
  std::uint32_t key_count;
  base::TallyJob job;
  RunStarts records;
  RunStarts groups;
};

/// The device memory that a tally and a choice among its records need for each key, beside the key
/// and its spare.
inline constexpr std::uint64_t kBytesToTally = 24;

/// `spare` is as large as `keys`, and both are overwritten. The count is not 0.
Tally tally(std::uint64_t* keys, std::uint64_t* spare, std::uint32_t count,
            const base::TallyJob& job, device::Workspace& space);

Choice choose_records(const Tally& tally, const base::RecordFilter& filter,
                      device::Workspace& space);

void write_records(const Tally& tally, const Choice& choice, const RecordBatch& batch,
                   device::Workspace& space);

}  // namespace wordwarp::kernels
