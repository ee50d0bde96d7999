#include "wordwarp/selftest.hpp"

#include <fmt/core.h>

#include "concord/selftest.hpp"
#include "device/choose.hpp"
#include "stats/selftest.hpp"
#include "tagger/selftest.hpp"
#include "train/check/selftest.hpp"
#include "vectors/selftest.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

class Tally {
 public:
  explicit Tally(TextSink sink) : sink_(std::move(sink)) {}

  int passed = 0;
  int failed = 0;

  void attempt(const std::function<void(const base::CheckSink&)>& checks) {
    try {
      checks([this](const base::CheckResult& check) { record(check); });
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {  // The other devices still deserve their turn.
      ++failed;
      sink_(fmt::format("  FAILED  {}\n", error.what()));
    }
  }

 private:
  void record(const base::CheckResult& check) {
    ++(check.passed() ? passed : failed);
    sink_(fmt::format("  {:<8}{:<60}differs by {:.3f}% (limit {:g}%)\n",
                      check.passed() ? "ok" : "FAILED", check.name, 100 * check.difference,
                      100 * check.tolerance));
  }

  TextSink sink_;
};

std::string heading_of(const Gpu& gpu) {
  return fmt::format("\nGPU ({}): {}, compute capability {}.{}, {}, {}\n  {}\n", gpu_backend_name(),
                     device::describe(gpu), gpu.compute_major, gpu.compute_minor,
                     count_of(gpu.multiprocessors, "multiprocessor"),
                     format_bytes(gpu.memory_bytes), survey_gpus().software);
}

}  // namespace

bool run_selftest(Placement placement, const TextSink& sink, const Context& context) {
  placement.all_devices = placement.devices.empty();
  const std::vector<Gpu> gpus = device::choose_gpus(placement, true, {});
  sink(fmt::format("CPU: {}, {}\n", count_of(thread_count(context), "thread"), simd_target()));
  Tally tally(sink);
  tally.attempt(training::check_cpu_kernels);
  for (const Gpu& gpu : gpus) {
    sink(heading_of(gpu));
    tally.attempt([&](const base::CheckSink& results) {
      training::check_gpu_kernels(gpu, context, results);
      vectors::check_gpu_kernels(gpu, context, results);
      concord::check_gpu_kernels(gpu, context, results);
      stats::check_gpu_kernels(gpu, context, results);
      tagger::check_gpu_kernels(gpu, context, results);
    });
  }
  if (gpus.size() > 1) {
    sink(fmt::format("\nAll {} GPUs together:\n", gpus.size()));
    tally.attempt(
        [&](const base::CheckSink& results) { training::check_gpu_team(gpus, context, results); });
  }
  if (gpus.empty())
    sink("\nGPU: skipped: " + why_no_gpu(placement).value_or("--backend cpu") + "\n");
  sink(fmt::format("\n{} passed, {} failed{}\n", tally.passed, tally.failed,
                   gpus.empty() ? ", 1 skipped" : ""));
  return tally.failed == 0;
}

}  // namespace wordwarp
