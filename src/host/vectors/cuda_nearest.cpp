#include <algorithm>
#include <functional>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "device/blas.hpp"
#include "kernels/top_k.hpp"
#include "vectors/cosines.hpp"
#include "vectors/nearest.hpp"

namespace wordwarp::vectors {
namespace {

/// cuBLAS multiplies the queries by a tile of rows, and a kernel keeps the best of each tile.
class CudaFinder final : public NearestFinder {
 public:
  CudaFinder(const base::Matrix& rows, const Context& context, std::uint64_t memory_bytes)
      : rows_(&rows),
        context_(&context),
        memory_bytes_(memory_bytes),
        part_rows_(std::clamp<std::size_t>(memory_bytes / 2 / (rows.stride() * sizeof(float)), 1,
                                           rows.rows())),
        part_(part_rows_ * rows.stride()),
        scales_(rows.rows()) {
    std::vector<float> scales(rows.rows());
    base::parallel_ranges(rows.rows(), 4096, thread_count(context),
                          [&](std::size_t begin, std::size_t end) {
                            for (std::size_t row = begin; row < end; ++row)
                              scales[row] = inverse_norm(rows.row(row));
                          });
    stream_.upload<float>(scales, scales_);
    stream_.synchronize();
  }

  std::vector<std::uint64_t> find(const base::Matrix& queries, std::size_t count) override {
    constexpr std::uint64_t kMostTileBytes = std::uint64_t{512} << 20;
    const std::size_t tile_rows = std::clamp<std::size_t>(
        std::min(kMostTileBytes, memory_bytes_ / 4) / (queries.rows() * sizeof(float)), 1,
        part_rows_);
    std::vector<std::uint64_t> found(queries.rows() * count);
    const device::Buffer<float> uploaded(queries.padded().size());
    const device::Buffer<float> dots(tile_rows * queries.rows());
    const device::Buffer<std::uint64_t> best(found.size());
    const device::Finisher finisher(stream_);
    stream_.upload(queries.padded(), uploaded);
    stream_.zero(best);

    const auto stride = static_cast<int>(rows_->stride());
    for (std::size_t first = 0, rows = 0; first < rows_->rows(); first += rows) {
      base::throw_if_cancelled(*context_);
      const std::size_t in_part = first % part_rows_;
      load_part(first - in_part);
      rows = std::min({tile_rows, part_rows_ - in_part, rows_->rows() - first});
      // To cuBLAS, which is column-major, each of our rows is a column.
      blas_.multiply({static_cast<int>(rows), static_cast<int>(queries.rows()), stride, 1},
                     device::MatrixBatch{part_.data() + (in_part * stride), stride, 0}.transpose(),
                     {uploaded.data(), stride, 0}, {dots.data(), static_cast<int>(rows), 0});
      kernels::keep_best({dots.data(), static_cast<std::uint32_t>(queries.rows()),
                          static_cast<std::uint32_t>(rows), static_cast<std::uint32_t>(first),
                          scales_.data() + first},
                         best.data(), static_cast<std::uint32_t>(count), stream_);
    }
    stream_.download(best, std::span(found));
    stream_.synchronize();
    for (std::size_t at = 0; at < found.size(); at += count)
      std::ranges::sort(std::span(found).subspan(at, count), std::greater());
    return found;
  }

 private:
  void load_part(std::size_t first) {
    if (loaded_ == first) return;
    const std::size_t rows = std::min(part_rows_, rows_->rows() - first);
    stream_.upload(rows_->padded().subspan(first * rows_->stride(), rows * rows_->stride()), part_);
    loaded_ = first;
  }

  const base::Matrix* rows_;
  const Context* context_;
  std::uint64_t memory_bytes_;
  std::size_t part_rows_;
  /// The first row of the part that is on the device.
  std::optional<std::size_t> loaded_;
  device::Buffer<float> part_;
  device::Buffer<float> scales_;
  device::Stream stream_;
  device::Blas blas_{stream_};
};

}  // namespace

void require_cuda_finder() { device::Blas::require(); }

std::unique_ptr<NearestFinder> make_cuda_finder(const base::Matrix& rows, const Gpu& gpu,
                                                const Context& context,
                                                std::uint64_t memory_bytes) {
  device::use_device(gpu.id);
  return std::make_unique<CudaFinder>(rows, context,
                                      std::min(memory_bytes, device::free_memory_bytes()));
}

}  // namespace wordwarp::vectors
