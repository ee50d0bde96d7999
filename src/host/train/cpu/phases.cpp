#include "train/cpu/phases.hpp"

#include <algorithm>
#include <chrono>

namespace wordwarp::training {

PhaseSampler::PhaseSampler(std::vector<const PhaseMarker*> markers)
    : thread_([this, watched = std::move(markers)](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          std::this_thread::sleep_for(std::chrono::milliseconds(3));
          for (const PhaseMarker* marker : watched)
            ++seen_.at(static_cast<std::size_t>(marker->current()));
        }
      }) {}

TimeSplit PhaseSampler::split() const {
  const auto seen = [&](Phase phase) {
    return static_cast<double>(seen_.at(static_cast<std::size_t>(phase)));
  };
  const TimeSplit counts{seen(Phase::kSampling), seen(Phase::kGathering), seen(Phase::kArithmetic),
                         seen(Phase::kWriteBack)};
  const double busy =
      std::max(1.0, counts.sampling + counts.gathering + counts.arithmetic + counts.write_back);
  return {counts.sampling / busy, counts.gathering / busy, counts.arithmetic / busy,
          counts.write_back / busy};
}

}  // namespace wordwarp::training
