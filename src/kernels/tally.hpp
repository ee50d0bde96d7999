#pragma once

#include <cstdint>

#include "base/tally_record.hpp"
#include "device/resources.hpp"

/// The steps around the sort in a tally. Every pointer is to device memory.
namespace wordwarp::kernels {

/// Copies the first `taken` words of key `order[i]` to place i of `out`.
struct WordGather {
  const std::uint64_t* keys;
  std::uint32_t stride;
  std::uint32_t taken;
  const std::uint32_t* order;
  std::uint32_t count;
  std::uint64_t* out;
};
void gather_words(const WordGather& gather, const device::Stream& stream);

/// For each sorted key: whether it starts a record, and whether it starts a group within one.
struct RunFlags {
  const std::uint64_t* keys;
  base::KeyShape shape;
  std::uint32_t count;
  std::uint8_t* starts_record;
  std::uint8_t* starts_group;
};
void flag_runs(const RunFlags& flags, const device::Stream& stream);

/// Rising places among the sorted keys.
struct RunStarts {
  const std::uint32_t* places;
  std::uint32_t count;
};

/// `size` records, from number `first` on.
struct RecordBatch {
  const std::uint64_t* keys;
  base::TallyJob job;
  std::uint32_t key_count;
  RunStarts records;
  RunStarts groups;
  std::uint32_t first;
  std::uint32_t size;
  std::uint64_t* out;
};
void write_records(const RecordBatch& batch, const device::Stream& stream);

}  // namespace wordwarp::kernels
