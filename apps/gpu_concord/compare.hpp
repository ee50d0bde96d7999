#pragma once

#include <string>
#include <vector>

#include "gpu_concord/lines_job.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::cli {

struct SortTiming {
  std::string method;  ///< Such as "cpu radix".
  std::uint64_t lines;
  double seconds;
};

struct Comparison {
  std::optional<GpuTimes> times;
  std::vector<SortTiming> sorts;
};

/// For --compare. Prints each back end's times and phases, and for a sort then times both
/// algorithms on growing samples of the hits. Throws if any two disagree. Returns the GPU's lines
/// if there is one.
Concordance compare_back_ends(const MakeLines& make_lines, const Ordering& ordering,
                              const Index* index, const Context& context, Comparison& comparison);

}  // namespace wordwarp::cli
