#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "wordwarp/index.hpp"

namespace wordwarp::cli {

/// What the commands of one process share. Only a batch runs more than one.
class Process {
 public:
  /// The same index as it was opened before, if it was, since that one is warm.
  Index share(const Index& opened);

  /// Where a batch wants the running command's report, or null.
  nlohmann::ordered_json* report = nullptr;
  /// From before the running command.
  EmulatorCounts counts_before;

 private:
  /// The latest first.
  std::vector<Index> indexes_;
};

}  // namespace wordwarp::cli
