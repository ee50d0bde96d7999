// Sorts keys, and reduces each run of keys that are equal but for their group bits to a record:
//
//   count = the length of the run,   groups = the number of distinct groups (documents) in it
//
// CUB sorts. A thread for each key flags whether it starts a record or a group, and CUB packs those
// places. A thread for each record then finds its count by a subtraction, and its groups by binary
// search.

#include "kernels/tally.hpp"

#include "kernels/choose.cuh"

namespace wordwarp::kernels {
namespace {

/// Copies the first `taken` words of key `order[i]` to place i of `out`.
struct WordGather {
  const std::uint64_t* keys;
  std::uint32_t stride;
  std::uint32_t taken;
  const std::uint32_t* order;
  std::uint32_t count;
  std::uint64_t* out;
};

__global__ void gather_words(const WordGather in) {
  for (const std::uint64_t at : items_of_thread(in.count)) {
    const std::uint64_t* key = in.keys + (static_cast<std::uint64_t>(in.order[at]) * in.stride);
    for (std::uint32_t word = 0; word < in.taken; ++word)
      in.out[(at * in.taken) + word] = key[word];
  }
}

/// Keys of several 64-bit words take a stable sort by each word in turn, the lowest first.
const std::uint64_t* sorted(std::uint64_t* keys, std::uint64_t* spare, std::uint32_t count,
                            const base::KeyShape& shape, device::Workspace& space) {
  if (shape.words == 1)
    return sort_keys(keys, spare, count, static_cast<int>(shape.bits), space.scratch(),
                     space.stream());
  const device::Workspace::Scope scope(space);
  SortBuffers buffers{space.take<std::uint64_t>(count), space.take<std::uint64_t>(count),
                      space.take<std::uint32_t>(count), space.take<std::uint32_t>(count)};
  fill_sequence(buffers.values, count, space.stream());
  for (std::uint32_t word = 0; word < shape.words; ++word) {
    launch_over(count, gather_words, space,
                WordGather{keys + word, shape.words, 1, buffers.values, count, buffers.keys});
    const std::uint32_t bits = word + 1 < shape.words ? 64 : shape.bits - (64 * word);
    sort_pairs(buffers, count, static_cast<int>(bits), space.scratch(), space.stream());
  }
  launch_over(count, gather_words, space,
              WordGather{keys, shape.words, shape.words, buffers.values, count, spare});
  return spare;
}

struct RunFlags {
  const std::uint64_t* keys;
  base::KeyShape shape;
  std::uint32_t count;
  std::uint8_t* starts_record;
  std::uint8_t* starts_group;
};

__global__ void flag_runs(const RunFlags in) {
  for (const std::uint64_t at : items_of_thread(in.count)) {
    const std::uint64_t* key = in.keys + (at * in.shape.words);
    const bool starts_record = at == 0 || in.shape.differ(key, key - in.shape.words);
    in.starts_record[at] = starts_record ? 1 : 0;
    in.starts_group[at] = starts_record || *key != *(key - in.shape.words) ? 1 : 0;
  }
}

/// The records as `choose` sees them. None is found by walking its run, which may be very long.
struct Records {
  struct Record {
    std::uint32_t number;
    std::uint32_t begin;
    std::uint32_t end;
  };

  Tally tally;
  base::RecordFilter filter;

  [[nodiscard]] __device__ __forceinline__ std::uint32_t size() const {
    return *tally.records.count;
  }
  [[nodiscard]] __device__ __forceinline__ Record at(std::uint32_t number) const {
    return {number, tally.records.places[number],
            number + 1 < size() ? tally.records.places[number + 1] : tally.key_count};
  }
  [[nodiscard]] __device__ __forceinline__ bool is_eligible(const Record& record) const {
    return record.end - record.begin >= filter.min_count &&
           (filter.min_groups <= 1 || groups_of(record) >= filter.min_groups);
  }
  [[nodiscard]] __device__ __forceinline__ int compare(const Record& a, const Record& b) const {
    if (filter.order == base::RecordOrder::kKey) return 0;
    if (filter.order == base::RecordOrder::kGroups) return order_of(groups_of(b), groups_of(a));
    return order_of(b.end - b.begin, a.end - a.begin);
  }

  [[nodiscard]] __device__ __forceinline__ std::uint32_t groups_of(const Record& record) const {
    const std::uint32_t keys = record.end - record.begin;
    if (keys == 1) return 1;
    // Every record starts a group, which bounds the search.
    const std::uint32_t* places = tally.groups.places;
    const std::uint32_t groups = *tally.groups.count;
    const std::uint32_t first =
        record.number + count_less(places + record.number, groups - size(), record.begin);
    return count_less(places + first, min(groups - first, keys), record.end);
  }
};

struct WriteArguments {
  Records records;
  Choice choice;
  RecordBatch batch;
};

__global__ void write_records_kernel(const WriteArguments in) {
  const Tally& tally = in.records.tally;
  const std::uint64_t words = tally.job.shape.words;
  for (const std::uint32_t i : items_of_thread(in.batch.size)) {
    if (in.batch.first + i >= *in.choice.count) return;
    const Records::Record record = in.records.at(in.choice.items[in.batch.first + i]);
    tally.job.write_record(tally.keys + (record.begin * words),
                           tally.keys + ((record.end - 1) * words), record.end - record.begin,
                           in.records.groups_of(record),
                           in.batch.out + (i * (words + base::kTallyWords)));
  }
}

}  // namespace

Tally tally(std::uint64_t* keys, std::uint64_t* spare, std::uint32_t count,
            const base::TallyJob& job, device::Workspace& space) {
  const std::uint64_t* in_order = sorted(keys, spare, count, job.shape, space);
  const RunFlags flags{in_order, job.shape, count, space.take<std::uint8_t>(count),
                       space.take<std::uint8_t>(count)};
  launch_over(count, flag_runs, space, flags);
  const auto starts_of = [&](const std::uint8_t* flagged) {
    auto* places = space.take<std::uint32_t>(count);
    auto* found = space.take<std::uint32_t>(1);
    select_flagged(flagged, count, places, found, space.scratch(), space.stream());
    return RunStarts{places, found};
  };
  return {in_order, count, job, starts_of(flags.starts_record), starts_of(flags.starts_group)};
}

Choice choose_records(const Tally& tally, const base::RecordFilter& filter,
                      device::Workspace& space) {
  return choose(Records{tally, filter}, tally.key_count, filter.limit, space);
}

void write_records(const Tally& tally, const Choice& choice, const RecordBatch& batch,
                   device::Workspace& space) {
  launch_over(batch.size, write_records_kernel, space, WriteArguments{{tally}, choice, batch});
}

}  // namespace wordwarp::kernels
