#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "concord/lines/lines.hpp"
#include "concord/lines/sort_spec.hpp"
#include "sort/keys.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::concord {

/// What a `Concordance` holds.
struct Result {
  std::unique_ptr<Lines> lines;
  std::vector<SortKey> keys;
  sort::Order order;
  std::uint64_t hits = 0;
  Execution execution;
  double search_seconds = 0;
  double sort_seconds = 0;
};

}  // namespace wordwarp::concord
