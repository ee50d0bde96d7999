#pragma once

#include <string>
#include <vector>

#include "stats/groups.hpp"
#include "stats/list_data.hpp"

namespace wordwarp::stats {

/// The rates of some queries in some groups.
struct Trend {
  struct Row {
    std::size_t query;
    std::size_t group;
    std::uint64_t hits = 0;
    std::uint64_t tokens = 0;
    /// The rate per million tokens, and the ends of its interval.
    double rate = 0;
    double low = 0;
    double high = 0;
  };

  std::string field;
  std::vector<std::string> queries;
  std::vector<Groups::Group> groups;
  /// By query, and then by group. A group with no tokens has none.
  std::vector<Row> rows;
};

/// Draws curves if the groups are numbers or dates, and else bars.
std::string draw_trend(const Trend& trend, const std::string& method);

}  // namespace wordwarp::stats
