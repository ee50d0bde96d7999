#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "wordwarp/devices.hpp"

/// The cost model by which `auto` places a search, a sort or a count. Every constant is in
/// costs.cpp, and docs/gpu.md says where they come from.
namespace wordwarp::device {

/// What a job has to do, roughly.
struct JobSize {
  /// How many tokens are tested against the query. The CPU has postings and tests few, where a GPU
  /// tests them all.
  double tests_on_cpu = 0;
  double tests_on_gpu = 0;
  /// Lines that are compared only to find the first few, and lines that are sorted.
  double lines_compared = 0;
  double lines_sorted = 0;
  /// Tokens that are added to their word's count, and those that a GPU looks at to find them.
  double words_counted = 0;
  double words_passed = 0;
  /// 64-bit words of the keys that are sorted and tallied.
  double key_words = 0;
  /// The bytes that cross the bus in either direction, even if the card has the index already.
  double bytes_moved = 0;
};

double seconds_on_cpu(const JobSize& size, unsigned threads);
/// With no GPUs given, the estimate is for a modest desktop card.
double seconds_on_gpus(const JobSize& size, std::span<const Gpu> gpus);

double seconds_to_start_gpu();
double seconds_to_upload(double bytes);

/// A job's estimated times, in seconds. A warm GPU has been started, and holds the data.
struct Estimate {
  double on_cpu;
  double on_warm_gpu;
  /// The time to start the GPU and upload what it lacks.
  double to_warm;

  /// Whether the GPU wins by enough to allow for the estimates' errors.
  [[nodiscard]] bool favours_gpu() const;
  [[nodiscard]] std::string describe() const;
};

/// Whether to warm a card for later jobs, in a process whose jobs are each too short to repay that.
/// `seconds_forgone` is what a warm card would have saved so far, and `cold_seconds` what warming
/// costs.
bool repays_warming(double seconds_forgone, double seconds_worked, double cold_seconds);

}  // namespace wordwarp::device
