#include <algorithm>
#include <array>

#include "kernels/primitives.hpp"
#include "kernels/tally.hpp"
#include "sort/cuda_sort.hpp"
#include "sort/tally.hpp"

namespace wordwarp::sort {
namespace {

using device::Buffer;

/// A stable sort by each word in turn, the lowest first.
Buffer<std::uint64_t> sorted_keys(std::span<const std::uint64_t> on_host, const KeyShape& shape,
                                  const device::Stream& stream) {
  const auto count = static_cast<std::uint32_t>(on_host.size() / shape.words);
  const Buffer<std::uint64_t> keys(on_host.size());
  Buffer<std::uint64_t> sorted(on_host.size());
  const std::array words{Buffer<std::uint64_t>(count), Buffer<std::uint64_t>(count)};
  const std::array order{Buffer<std::uint32_t>(count), Buffer<std::uint32_t>(count)};
  kernels::SortBuffers buffers{words[0].data(), words[1].data(), order[0].data(), order[1].data()};
  const Buffer<std::byte> scratch(kernels::sort_pairs_scratch_bytes(count));
  const device::Finisher finisher(stream);

  stream.upload(on_host, keys);
  kernels::fill_sequence(buffers.values, count, stream);
  for (std::uint32_t word = 0; word < shape.words; ++word) {
    kernels::gather_words({keys.data() + word, shape.words, 1, buffers.values, count, buffers.keys},
                          stream);
    kernels::sort_pairs(buffers, count, static_cast<int>(std::min(64U, shape.bits - (64 * word))),
                        scratch, stream);
  }
  kernels::gather_words(
      {keys.data(), shape.words, shape.words, buffers.values, count, sorted.data()}, stream);
  stream.synchronize();
  return sorted;
}

}  // namespace

std::uint64_t most_keys_on_gpu(const KeyShape& shape, const Method& method) {
  return items_per_piece(method, 0, (16 * shape.words) + 28);
}

void tally_on_gpu(std::span<const std::uint64_t> on_host, const TallyJob& job,
                  const TallySink& sink) {
  constexpr std::uint32_t kRecordsAtOnce = 1U << 18;
  const device::Stream stream;
  const auto count = static_cast<std::uint32_t>(on_host.size() / job.shape.words);
  const std::size_t stride = job.shape.words + base::kTallyWords;
  const Buffer<std::uint64_t> keys = sorted_keys(on_host, job.shape, stream);
  const std::array flags{Buffer<std::uint8_t>(count), Buffer<std::uint8_t>(count)};
  const std::array starts{Buffer<std::uint32_t>(count), Buffer<std::uint32_t>(count)};
  const Buffer<std::uint32_t> device_counts(2);
  const Buffer<std::byte> scratch(kernels::select_flagged_scratch_bytes(count));
  const Buffer<std::uint64_t> records(std::min(count, kRecordsAtOnce) * stride);
  const device::PinnedBuffer<std::uint64_t> fetched(records.size());
  std::array<std::uint32_t, 2> counts{};
  const device::Finisher finisher(stream);

  kernels::flag_runs({keys.data(), job.shape, count, flags[0].data(), flags[1].data()}, stream);
  for (std::size_t i = 0; i < flags.size(); ++i)
    kernels::select_flagged(flags.at(i).data(), count, starts.at(i).data(),
                            device_counts.data() + i, scratch, stream);
  stream.download<std::uint32_t>(device_counts, counts);
  stream.synchronize();
  for (std::uint32_t first = 0; first < counts[0]; first += kRecordsAtOnce) {
    const std::uint32_t size = std::min(kRecordsAtOnce, counts[0] - first);
    kernels::write_records({keys.data(),
                            job,
                            count,
                            {starts[0].data(), counts[0]},
                            {starts[1].data(), counts[1]},
                            first,
                            size,
                            records.data()},
                           stream);
    stream.download(records, fetched.span().first(size * stride));
    stream.synchronize();
    sink(fetched.span().first(size * stride));
  }
}

}  // namespace wordwarp::sort
