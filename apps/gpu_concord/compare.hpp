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

/// Does --compare: prints each back end's times and, if there are sort keys, times both sort
/// algorithms on growing samples of the hits. Throws if any two runs disagree. Returns the GPU's
/// lines, or the CPU's if there is no GPU.
Concordance compare_back_ends(const MakeLines& make_lines, const Ordering& ordering,
                              const Index* index, const Context& context, Comparison& comparison);

}  // namespace wordwarp::cli
