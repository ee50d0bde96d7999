#include "device/costs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wordwarp::device {
namespace {

/// Nanoseconds for one of each thing that a `JobSize` counts.
struct Rates {
  double test;
  double line_compared;
  double line_sorted;
  double word_counted;
  double word_passed;
  double key_word;
};

/// The rates of one core, from the fast end of what was measured, since overrating the CPU only
/// misses a chance to use a GPU.
constexpr Rates kOnCore{2, 5, 40, 2, 0, 9};
/// The rates of one multiprocessor. These are estimates: twice the time that its share of the
/// bandwidth allows.
constexpr Rates kOnMultiprocessor{2, 8, 300, 16, 3, 80};

constexpr int kModestCardMultiprocessors = 30;
/// The launches and waits of any job.
constexpr double kJobSeconds = 0.001;
/// The time to start a desktop's driver, which is not kept loaded. A server's takes about 0.2 s.
constexpr double kStartSeconds = 1;
constexpr double kBusBytesPerSecond = 5e9;
constexpr double kMargin = 1.5;

double seconds_at(const Rates& rates, double tests, const JobSize& size) {
  return 1e-9 *
         ((rates.test * tests) + (rates.line_compared * size.lines_compared) +
          (rates.line_sorted * size.lines_sorted) + (rates.word_counted * size.words_counted) +
          (rates.word_passed * size.words_passed) + (rates.key_word * size.key_words));
}

}  // namespace

double seconds_on_cpu(const JobSize& size, unsigned threads) {
  return seconds_at(kOnCore, size.tests_on_cpu, size) / threads;
}

double seconds_on_gpus(const JobSize& size, std::span<const Gpu> gpus) {
  // The shares are equal, so the smallest card sets the pace.
  const double multiprocessors =
      gpus.empty() ? kModestCardMultiprocessors
                   : std::ranges::min(gpus, {}, &Gpu::multiprocessors).multiprocessors *
                         static_cast<double>(gpus.size());
  return kJobSeconds + (seconds_at(kOnMultiprocessor, size.tests_on_gpu, size) / multiprocessors) +
         seconds_to_upload(size.bytes_moved);
}

double seconds_to_start_gpu() { return kStartSeconds; }

double seconds_to_upload(double bytes) { return bytes / kBusBytesPerSecond; }

bool Estimate::favours_gpu() const { return kMargin * (on_warm_gpu + to_warm) < on_cpu; }

std::string Estimate::describe() const {
  return fmt::format("estimated {:.4f} s on the CPU and {:.4f} s on a GPU{}", on_cpu, on_warm_gpu,
                     to_warm > 0 ? fmt::format(", after {:.2f} s to warm it", to_warm) : "");
}

bool repays_warming(double seconds_forgone, double seconds_worked, double cold_seconds) {
  // A process that ends must wait for the driver's start, which may so add a tenth at most.
  return seconds_forgone > cold_seconds && seconds_worked > 10 * kStartSeconds;
}

}  // namespace wordwarp::device
