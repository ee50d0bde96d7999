#include "vectors/nearest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <limits>

#include "base/candidate.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/stretch.hpp"
#include "device/choose.hpp"
#include "vectors/cosines.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::vectors {
namespace {

/// The cosines of this many queries with `kTileRows` rows stay in the second-level cache.
constexpr std::size_t kQueriesPerTask = 768;

/// `heap` has its worst candidate first.
void offer(std::span<const float> cosines, std::size_t first_row, std::span<std::uint64_t> heap) {
  const auto worst = [&] {
    return heap[0] == 0 ? std::numeric_limits<float>::lowest() : base::score_of_candidate(heap[0]);
  };
  for (std::size_t i = next_above(cosines, 0, worst()); i < cosines.size();
       i = next_above(cosines, i + 1, worst())) {
    std::ranges::pop_heap(heap, std::greater());
    heap.back() = base::make_candidate(cosines[i], static_cast<std::uint32_t>(first_row + i));
    std::ranges::push_heap(heap, std::greater());
  }
}

class CpuFinder final : public NearestFinder {
 public:
  CpuFinder(const base::Matrix& rows, const Context& context) : rows_(&rows), context_(&context) {}

  /// A task is some queries and, where those are too few to keep the threads busy, some rows.
  std::vector<std::uint64_t> find(const base::Matrix& queries, std::size_t count) override {
    const unsigned threads = thread_count(*context_);
    const std::size_t blocks = (queries.rows() + kQueriesPerTask - 1) / kQueriesPerTask;
    const std::size_t parts = std::clamp<std::size_t>(
        2 * threads / std::max<std::size_t>(blocks, 1), 1, (rows_->rows() / (64 * kTileRows)) + 1);
    std::vector<std::uint64_t> heaps(queries.rows() * parts * count);
    base::parallel_for(blocks * parts, threads, [&](std::size_t task, unsigned) {
      const base::Stretch block = base::Stretch{0, queries.rows()}.part(task / parts, blocks);
      const base::Stretch rows = base::Stretch{0, rows_->rows()}.part(task % parts, parts);
      CosineTile tile(queries, block);
      for (std::size_t first = rows.begin; first < rows.end; first += kTileRows) {
        base::throw_if_cancelled(*context_);
        tile.compute(*rows_, {first, std::min(rows.end, first + kTileRows)});
        for (std::size_t q = block.begin; q < block.end; ++q)
          offer(tile.cosines(q), first,
                std::span(heaps).subspan(((q * parts) + (task % parts)) * count, count));
      }
    });
    for (std::size_t q = 0; q < queries.rows(); ++q) {
      const std::span own = std::span(heaps).subspan(q * parts * count, parts * count);
      std::ranges::sort(own, std::greater());
      for (std::size_t i = 0; i < count; ++i) heaps[(q * count) + i] = own[i];
    }
    heaps.resize(queries.rows() * count);
    return heaps;
  }

 private:
  const base::Matrix* rows_;
  const Context* context_;
};

class GpuOrCpuFinder final : public NearestFinder {
 public:
  GpuOrCpuFinder(const base::Matrix& rows, Gpu gpu, const Context& context)
      : rows_(&rows), gpu_(std::move(gpu)), context_(&context) {}

  std::vector<std::uint64_t> find(const base::Matrix& queries, std::size_t count) override {
    try {
      if (!finder_) finder_ = make_cuda_finder(*rows_, gpu_, *context_);
      return finder_->find(queries, count);
    } catch (const DeviceError& error) {
      tell(*context_, Severity::kWarning, fmt::format("running on the CPU: {}", error.what()));
    }
    finder_ = make_cpu_finder(*rows_, *context_);
    return finder_->find(queries, count);
  }

 private:
  const base::Matrix* rows_;
  Gpu gpu_;
  const Context* context_;
  std::unique_ptr<NearestFinder> finder_;
};

}  // namespace

std::unique_ptr<NearestFinder> make_cpu_finder(const base::Matrix& rows, const Context& context) {
  return std::make_unique<CpuFinder>(rows, context);
}

std::optional<Gpu> choose_finder_gpu(const Placement& placement, double operations,
                                     const Context& context) {
  // About two seconds of a thread, against a GPU's start and cuBLAS's.
  constexpr double kOperationsPerThread = 8e10;
  const std::vector<Gpu> gpus = device::choose_gpus(
      placement, operations > kOperationsPerThread * thread_count(context), context);
  if (gpus.empty()) return std::nullopt;
  try {
    require_cuda_finder();
  } catch (const DeviceError& error) {
    if (placement.backend == Backend::kCuda) throw;
    tell(context, Severity::kWarning, fmt::format("running on the CPU: {}", error.what()));
    return std::nullopt;
  }
  device::note_if_several(gpus, context);
  return gpus[0];
}

std::unique_ptr<NearestFinder> make_finder(const base::Matrix& rows, const std::optional<Gpu>& gpu,
                                           const Placement& placement, const Context& context) {
  if (!gpu) return make_cpu_finder(rows, context);
  if (placement.backend == Backend::kCuda) return make_cuda_finder(rows, *gpu, context);
  return std::make_unique<GpuOrCpuFinder>(rows, *gpu, context);
}

std::size_t queries_at_once(std::size_t count) {
  constexpr std::size_t kCandidates = std::size_t{1} << 22;
  return std::clamp<std::size_t>(kCandidates / count, 1, 16 * kQueriesPerTask);
}

}  // namespace wordwarp::vectors
