#include "kernels/tally.hpp"

#include "kernels/launch.cuh"

namespace wordwarp::kernels {
namespace {

__global__ void gather_words_kernel(const WordGather in) {
  const std::uint64_t at = item_of_thread();
  if (at >= in.count) return;
  const std::uint64_t* key = in.keys + (static_cast<std::uint64_t>(in.order[at]) * in.stride);
  for (std::uint32_t word = 0; word < in.taken; ++word) in.out[(at * in.taken) + word] = key[word];
}

__global__ void flag_runs_kernel(const RunFlags in) {
  const std::uint64_t at = item_of_thread();
  if (at >= in.count) return;
  const std::uint64_t* key = in.keys + (at * in.shape.words);
  const bool starts_record = at == 0 || in.shape.differ(key, key - in.shape.words);
  in.starts_record[at] = starts_record ? 1 : 0;
  in.starts_group[at] = starts_record || *key != *(key - in.shape.words) ? 1 : 0;
}

/// The first start that is not before `place`, of those from `low` up to `high`.
__device__ __forceinline__ std::uint32_t first_from(const RunStarts& starts, std::uint32_t place,
                                                    std::uint32_t low, std::uint32_t high) {
  while (low < high) {
    const std::uint32_t middle = low + ((high - low) / 2);
    if (__ldg(starts.places + middle) < place) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// A thread to a record, which costs the same however often its key occurs.
__global__ void write_records_kernel(const RecordBatch in) {
  if (item_of_thread() >= in.size) return;
  const std::uint32_t record = in.first + item_of_thread();
  const std::uint32_t begin = in.records.places[record];
  const std::uint32_t end =
      record + 1 < in.records.count ? in.records.places[record + 1] : in.key_count;
  std::uint32_t groups = 1;
  if (end - begin > 1) {
    // Every record starts a group, which bounds the search.
    const std::uint32_t first =
        first_from(in.groups, begin, record, record + (in.groups.count - in.records.count));
    groups = first_from(in.groups, end, first, min(in.groups.count, first + (end - begin))) - first;
  }
  const std::uint64_t words = in.job.shape.words;
  in.job.write_record(in.keys + (begin * words), in.keys + ((end - 1) * words), end - begin, groups,
                      in.out + (item_of_thread() * (words + base::kTallyWords)));
}

}  // namespace

void gather_words(const WordGather& gather, const device::Stream& stream) {
  launch(gather_words_kernel, thread_per_item(gather.count), stream, gather);
}

void flag_runs(const RunFlags& flags, const device::Stream& stream) {
  launch(flag_runs_kernel, thread_per_item(flags.count), stream, flags);
}

void write_records(const RecordBatch& batch, const device::Stream& stream) {
  launch(write_records_kernel, thread_per_item(batch.size), stream, batch);
}

}  // namespace wordwarp::kernels
