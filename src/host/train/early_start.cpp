#include "wordwarp/early_start.hpp"

#include <algorithm>
#include <utility>

#include "device/choose.hpp"
#include "train/choose_engine.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "train/effort.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {

EarlyStart::EarlyStart(TrainOptions options, bool chooses_effort, const Context& context)
    : options_(std::move(options)), reading_(context) {
  reading_.is_cancelled = [this, given = context.is_cancelled] {
    return has_failed_ || (given && given());
  };
  reading_.on_progress = [this, chooses_effort, given = context.on_progress](const Progress& now) {
    if (given) given(now);
    if (has_begun_) return;
    // A word and its space take about six bytes, and subsampling keeps most words.
    const std::uint64_t tokens = std::max(now.done, now.total) / 8;
    const int epochs =
        chooses_effort ? training::effort_for_size(tokens, options_).epochs : options_.epochs;
    if (training::outlasts_gpu_start(options_, static_cast<double>(tokens) * epochs, reading_))
      begin(true);
  };
  const Placement& placement = options_.placement;
  if (placement.backend != Backend::kAuto || device::names_devices(placement) ||
      options_.kernel == Kernel::kGemm)
    begin(false);
}

void EarlyStart::begin(bool repays_gpu) {
  has_begun_ = true;
  done_ = std::async(std::launch::async, [this, repays_gpu] {
    std::vector<Gpu> gpus;
    try {
      gpus = training::gpus_for(options_, repays_gpu, {});
    } catch (...) {
      has_failed_ = true;
      throw;
    }
    // A rank learns later which of the cards are its own.
    if (reading_.ranks != nullptr) return;
    try {
      for (const Gpu& gpu : gpus) training::start_device(gpu);
    } catch (const DeviceError&) {
      return;  // Training meets the same error, and knows whether the CPU may take over.
    }
  });
}

void EarlyStart::finish() {
  if (done_.valid()) done_.get();
}

}  // namespace wordwarp
