#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "stats/list_data.hpp"
#include "wordwarp/charts.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {
namespace {

constexpr std::uint64_t kMostBars = 30;

std::string in_words(std::string column) {
  std::ranges::replace(column, '_', ' ');
  return column;
}

}  // namespace

void drop_shared_folder(std::vector<std::string>& paths) {
  if (paths.empty()) return;
  const auto [first, last] = std::ranges::minmax(paths);
  const std::string shared(first.begin(), std::ranges::mismatch(first, last).in1);
  for (std::string& path : paths) path.erase(0, shared.rfind('/') + 1);
}

std::string draw_list(const ListData& list, const Context& context) {
  if (list.has_text_bars && list.size < list.size_before_limit)
    tell(context, Severity::kNote, "--limit is ignored in this chart, which shows every row");
  if (list.draw) return list.draw(list);
  const std::string measure = in_words(list.columns[list.charted].name);
  Chart chart{.title = list.title,
              .x = {.title = list.columns[0].name},
              .y = {.title = measure},
              .series = {{list.sides ? list.sides->first : measure}}};
  if (list.sides) chart.series.push_back({list.sides->second});
  const std::size_t width = list.columns.size() - 1;
  const auto add = [&](base::Stretch rows, bool is_end) {
    const RowBlock block = list.rows->fetch(rows);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double value = block.values[(row * width) + list.charted - 1];
      if (is_end && !(value < 0)) continue;
      std::vector<std::string>& names = chart.x.categories;
      chart.series[list.sides && value < 0 ? 1 : 0].points.push_back(
          {.x = static_cast<double>(names.size()), .y = value, .row = rows.begin + row});
      names.push_back(
          fmt::format("{}{}{}", block.labels[row],
                      block.texts.size() > 0 ? ": " + std::string(block.texts[row]) : "",
                      std::isinf(value) ? " (infinite)" : ""));
    }
  };
  const std::uint64_t first = std::min(list.size, list.sides ? kMostBars * 2 / 3 : kMostBars);
  add({0, first}, false);
  if (list.sides)
    add({list.size - std::min(list.size - first, kMostBars - first), list.size}, true);
  if (chart.series.back().points.empty() && list.sides) chart.series.pop_back();
  chart.caption = fmt::format("{} of {}; {}.", chart.x.categories.size(),
                              count_of(list.size_before_limit, "row"), list.method);
  return draw_bars(chart);
}

}  // namespace wordwarp::stats
