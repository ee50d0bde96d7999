#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "wordwarp/devices.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::cli {

/// One job's seconds on each back end.
struct GpuTimes {
  /// The better of two runs, since the first also fills the host's tables.
  double cpu = 0;
  /// Why there are no GPU times, or empty if there are.
  std::string obstacle;
  std::string backend;
  /// `cold` is the first run on a GPU. Later runs are spared its `start_up` and `upload`.
  double cold = 0;
  double start_up = 0;
  double upload = 0;
  double warm = 0;

  /// The least number of such jobs that a GPU, from cold, finishes before the CPU.
  [[nodiscard]] std::optional<std::uint64_t> queries_to_repay() const;
  [[nodiscard]] std::string table() const;
};

/// Runs the job twice on the CPU and then twice on the placement's GPUs. The index may be null.
GpuTimes time_back_ends(const Index* index, const Placement& placement,
                        const std::function<Execution(const Placement&)>& job);

}  // namespace wordwarp::cli
