#include "common/gpu_times.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "wordwarp/stopwatch.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {

std::optional<std::uint64_t> GpuTimes::queries_to_repay() const {
  if (!obstacle.empty() || warm >= cpu) return std::nullopt;
  return static_cast<std::uint64_t>(std::max(0.0, cold - warm) / (cpu - warm)) + 1;
}

std::string GpuTimes::table() const {
  const auto row = [](const std::string& name, double seconds) {
    return fmt::format("{:<26}{:>10.4f} s\n", name, seconds);
  };
  if (!obstacle.empty()) return row("cpu", cpu) + "no GPU times: " + obstacle + "\n";
  const std::optional<std::uint64_t> queries = queries_to_repay();
  return row("cpu", cpu) + row(backend + " start-up", start_up) + row(backend + " upload", upload) +
         row(backend + " cold", cold) + row(backend + " warm", warm) +
         (queries ? fmt::format("the card has paid for itself after {} such {}\n",
                                format_count(*queries), *queries == 1 ? "query" : "queries")
                  : "the card never pays for itself with such queries\n");
}

GpuTimes time_back_ends(const Index* index, const Placement& placement,
                        const std::function<Execution(const Placement&)>& job) {
  GpuTimes times;
  Stopwatch watch;
  job({Backend::kCpu});
  const double first = watch.lap();
  job({Backend::kCpu});
  times.cpu = std::min(first, watch.seconds());

  if (index != nullptr) index->release_gpus();
  watch.lap();
  times.obstacle = why_no_gpu(placement).value_or("");
  if (!times.obstacle.empty()) return times;
  const double driver_seconds = watch.seconds();
  const Placement on_gpu{Backend::kCuda, placement.devices, placement.all_devices};
  const Execution cold = job(on_gpu);
  times.cold = watch.lap();
  if (cold.backend == "cpu") return {.cpu = times.cpu, .obstacle = cold.reason};
  job(on_gpu);
  times.warm = watch.seconds();
  times.backend = cold.backend;
  times.start_up = driver_seconds + cold.start_seconds;
  times.upload = cold.upload_seconds;
  return times;
}

}  // namespace wordwarp::cli
