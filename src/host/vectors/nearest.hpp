#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::vectors {

/// Finds the rows of one matrix that have the highest cosines with queries.
class NearestFinder {
 public:
  NearestFinder() = default;
  NearestFinder(const NearestFinder&) = delete;
  NearestFinder& operator=(const NearestFinder&) = delete;
  virtual ~NearestFinder() = default;

  /// Returns `count` candidates (base/candidate.hpp) for each query, best first. The queries have
  /// length one, and the matrix must have at least `count` rows.
  virtual std::vector<std::uint64_t> find(const base::Matrix& queries, std::size_t count) = 0;
};

/// The rows and the context must outlive a finder.
std::unique_ptr<NearestFinder> make_cpu_finder(const base::Matrix& rows, const Context& context);

/// The rows may take half of `memory_bytes`, or half of the free memory if that is less. A larger
/// matrix passes through the device in parts.
std::unique_ptr<NearestFinder> make_cuda_finder(const base::Matrix& rows, const Gpu& gpu,
                                                const Context& context,
                                                std::uint64_t memory_bytes = UINT64_MAX);

/// Chooses a GPU with cuBLAS for a job of so many multiply-adds. Nothing means the CPU.
std::optional<Gpu> choose_finder_gpu(const Placement& placement, double operations,
                                     const Context& context);
/// Unless the placement insists on CUDA, the CPU takes over from a GPU that fails.
std::unique_ptr<NearestFinder> make_finder(const base::Matrix& rows, const std::optional<Gpu>& gpu,
                                           const Placement& placement, const Context& context);

/// Throws `DeviceError` if cuBLAS cannot be loaded.
void require_cuda_finder();

/// How many queries a call should have, to be efficient and yet brief and small.
std::size_t queries_at_once(std::size_t count);

}  // namespace wordwarp::vectors
