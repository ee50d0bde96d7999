#pragma once

#include <boost/context/fiber.hpp>
#include <cstdint>
#include <vector>

#include "train/cpu/worker_watch.hpp"
#include "train/model/layout.hpp"

namespace wordwarp::bench {

/// Runs the CPU engine's workers on one thread, a step of each in turn, and counts the cache lines
/// of the weights that would move between their cores if each core's cache held everything.
class Interleaving final : public training::WorkerWatch {
 public:
  static constexpr unsigned kMostWorkers = 64;

  explicit Interleaving(const training::Weights& weights);

  void run(unsigned workers, const std::function<void(unsigned)>& work) override;
  void end_step() override;
  void read(const float* row) override;
  void write(const float* row) override;

  /// Lines that a worker wrote, and that another had written or read since it last did.
  [[nodiscard]] std::uint64_t lines_taken() const { return lines_taken_; }
  /// Lines that a worker read ahead of its write, and that another had written since it last did.
  [[nodiscard]] std::uint64_t lines_copied() const { return lines_copied_; }

 private:
  struct WatchedMatrix {
    const base::Matrix* matrix;
    /// For each row, a bit for each worker whose cache holds it.
    std::vector<std::uint64_t> holders;
  };

  /// Calls `visit(holders, lines)` if the row is one of the weights.
  template <typename Visit>
  void visit_row(const float* row, const Visit& visit);

  std::vector<WatchedMatrix> matrices_;
  /// For each worker, the way back to the loop in `run`.
  std::vector<boost::context::fiber> schedulers_;
  unsigned current_ = 0;
  std::uint64_t lines_taken_ = 0;
  std::uint64_t lines_copied_ = 0;
};

}  // namespace wordwarp::bench
