#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "concord/lines/lines.hpp"
#include "concord/lines/sort_spec.hpp"
#include "sort/keys.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::concord {

struct Plan;

/// What a `Concordance` holds.
struct Result {
  std::unique_ptr<Lines> lines;
  std::vector<SortKey> keys;
  sort::Order order;
  std::uint64_t hits = 0;
  Execution execution;
  double search_seconds = 0;
  double sort_seconds = 0;
  /// The search that found the lines; null if they came from a file.
  std::shared_ptr<const Plan> plan;
  /// For lines of a grammatical relation: from each hit's start to its collocate.
  std::multimap<std::uint64_t, std::uint64_t> collocates;
};

}  // namespace wordwarp::concord
