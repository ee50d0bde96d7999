#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "stats/trend.hpp"
#include "wordwarp/charts.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {

std::string draw_trend(const Trend& trend, const std::string& method) {
  constexpr std::size_t kMostBars = 1000;
  Chart chart{.title = "Frequency by " + trend.field,
              .caption = method + ".",
              .x = {.title = trend.field, .has_whole_numbers = true},
              .y = {.title = "hits per million tokens", .starts_at_zero = true}};
  std::map<std::size_t, double> places;
  double highest = 0;
  for (const Trend::Row& row : trend.rows) {
    places[row.group] = trend.groups[row.group].place;
    highest = std::max(highest, row.rate);
  }
  const bool has_bars = places.size() < 2 || std::isnan(places.begin()->second);
  if (has_bars && trend.rows.size() > kMostBars) {
    throw UsageError(fmt::format("a chart has {} at most and this needs {}; narrow it with --where",
                                 count_of(kMostBars, "bar"), format_count(trend.rows.size())));
  }
  for (auto& [group, place] : places) {
    if (has_bars) {
      place = static_cast<double>(chart.x.categories.size());
      chart.x.categories.push_back(trend.groups[group].label);
    }
    chart.x.has_whole_numbers = chart.x.has_whole_numbers && place == std::floor(place);
  }
  if (trend.field == "document") drop_shared_folder(chart.x.categories);
  // A group of two documents can have an interval so wide that it would flatten every curve.
  const double ceiling = highest > 0 ? 1.5 * highest : HUGE_VAL;
  for (const std::string& name : trend.queries) chart.series.push_back({name});
  for (const Trend::Row& row : trend.rows) {
    chart.series[row.query].points.push_back({places[row.group], row.rate, row.low,
                                              std::min(row.high, ceiling),
                                              &row - trend.rows.data()});
  }
  if (std::ranges::any_of(trend.rows, [&](const Trend::Row& row) { return row.high > ceiling; }))
    chart.caption += fmt::format(" Intervals that reach {:.0f} go on past it.", ceiling);
  return has_bars ? draw_bars(chart) : draw_curves(chart);
}

}  // namespace wordwarp::stats
