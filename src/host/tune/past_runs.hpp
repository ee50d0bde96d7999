#pragma once

#include <span>
#include <string>
#include <vector>

#include "tune/space.hpp"

namespace wordwarp::tuning {

struct Timing {
  Setting setting{};
  std::uint64_t vocabulary = 0;
  double seconds_per_word = 0;
};

/// From files that --report wrote, and folders of them: the runs of one process on this kind of
/// processor and GPU, with these options' model and subsampling. The others get a note.
std::vector<Timing> read_past_runs(std::span<const std::string> paths, const TrainOptions& options,
                                   const Context& context);

}  // namespace wordwarp::tuning
