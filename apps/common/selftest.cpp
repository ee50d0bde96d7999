#include "common/selftest.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "base/context.hpp"
#include "base/format.hpp"
#include "base/simd.hpp"
#include "common/console.hpp"
#include "common/flag_groups.hpp"
#include "concord/selftest.hpp"
#include "device/choose.hpp"
#include "device/emulation.hpp"
#include "stats/selftest.hpp"
#include "train/check/selftest.hpp"
#include "vectors/selftest.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

class SelfTest final : public Command {
 public:
  void declare(Flags& flags) override { declare_device_flags(flags, placement_); }

  void run(const Context& context) override {
    placement_.all_devices = placement_.devices.empty();
    const std::vector<Gpu> gpus = device::choose_gpus(placement_, true, {});
    utsname system{};
    uname(&system);
    print(fmt::format("wordwarp {} on {} {} {}\n\nCPU: {}, {}\n", WORDWARP_VERSION, system.sysname,
                      system.release, system.machine,
                      base::count_of(base::thread_count(context), "thread"), base::simd_target()));
    const base::CheckSink sink = [this](const base::CheckResult& check) { record(check); };
    training::check_cpu_kernels(sink);

    for (const Gpu& gpu : gpus) check_gpu(gpu, context, sink);
    if (gpus.size() > 1) {
      print(fmt::format("\nAll {} GPUs together:\n", gpus.size()));
      attempt([&] { training::check_gpu_team(gpus, context, sink); });
    }
    if (gpus.empty()) {
      print("\nGPU: skipped: " + device::why_no_gpu(placement_).value_or("--backend cpu") + "\n");
    }
    print(fmt::format("\n{} passed, {} failed{}\n", passed_, failed_,
                      gpus.empty() ? ", 1 skipped" : ""));
    if (failed_ > 0) throw Error("the self-test failed; please report its output");
  }

 private:
  void check_gpu(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
    print(fmt::format("\nGPU ({}): {}, compute capability {}.{}, {}, {}\n  {}\n",
                      device::gpu_backend_name(), device::describe(gpu), gpu.compute_major,
                      gpu.compute_minor, base::count_of(gpu.multiprocessors, "multiprocessor"),
                      base::format_bytes(gpu.memory_bytes), survey_gpus().software));
    attempt([&] {
      training::check_gpu_kernels(gpu, context, sink);
      vectors::check_gpu_kernels(gpu, context, sink);
      concord::check_gpu_kernels(gpu, context, sink);
      stats::check_gpu_kernels(gpu, context, sink);
    });
  }

  void attempt(const std::function<void()>& checks) {
    try {
      checks();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {  // The other devices still deserve their turn.
      ++failed_;
      print(fmt::format("  FAILED  {}\n", error.what()));
    }
  }

  void record(const base::CheckResult& check) {
    ++(check.passed() ? passed_ : failed_);
    print(fmt::format("  {:<8}{:<60}differs by {:.3f}% (limit {:g}%)\n",
                      check.passed() ? "ok" : "FAILED", check.name, 100 * check.difference,
                      100 * check.tolerance));
  }

  Placement placement_;
  int passed_ = 0;
  int failed_ = 0;
};

}  // namespace

CommandEntry selftest_command(const std::string& program) {
  return {"selftest", "Check every kernel on this machine against the CPU",
          fmt::format("  {0} selftest\n  {0} selftest --backend cuda --devices 1\n", program),
          make_command<SelfTest>};
}

}  // namespace wordwarp::cli
