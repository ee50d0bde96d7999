#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "wordwarp/index.hpp"

namespace wordwarp::cli {

/// What the commands of one process share. Only a batch runs more than one.
class Process {
 public:
  /// If this file was opened before, returns that index, since a card may still hold it.
  Index share(const Index& opened);

  /// Where a batch wants the running command's report, or null.
  nlohmann::ordered_json* report = nullptr;
  /// The emulator's counts from before the running command started.
  EmulatorCounts counts_before;

 private:
  /// The most recently used index comes first.
  std::vector<Index> indexes_;
};

}  // namespace wordwarp::cli
