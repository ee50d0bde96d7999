#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "charts/svg.hpp"

namespace wordwarp {
namespace {

using namespace charts;

constexpr double kBarHeight = 14;
constexpr double kGap = 7;

/// Every other series is paler, which tells neighbours apart in grey.
std::string bar(double x, double to_x, double top, std::size_t series) {
  return fmt::format(
      "<rect x=\"{0:.1f}\" y=\"{1:.1f}\" width=\"{2:.1f}\" height=\"{3}\" fill=\"{4}\" "
      "stroke=\"{4}\" fill-opacity=\"{5}\"/>\n",
      std::min(x, to_x), top + 1, std::abs(to_x - x), kBarHeight - 2, colour_of(series),
      series % 2 == 0 ? 0.85 : 0.3);
}

std::string whisker(double x, double to_x, double y) {
  return stroke(x, y, to_x, y, "#000") + stroke(x, y - 3, x, y + 3, "#000") +
         stroke(to_x, y - 3, to_x, y + 3, "#000");
}

}  // namespace

std::string draw_bars(const Chart& chart) {
  constexpr double kWidestName = 260;
  Page page;
  page.add_title(chart.title);
  std::size_t series = 0;
  for (const auto& [x, y] : page.add_legend(chart))
    page.body += bar(x - 14, x + 14, y - (kBarHeight / 2), series++);

  // Series that share no category need no rows of their own.
  const std::vector<std::string>& names = chart.x.categories;
  std::size_t points = 0;
  for (const ChartSeries& each : chart.series) points += each.points.size();
  const bool is_grouped = points > names.size();
  const double row =
      (kBarHeight * static_cast<double>(is_grouped ? chart.series.size() : 1)) + kGap;
  const double top = page.height;
  const double bottom = top + (row * static_cast<double>(names.size())) + kGap;

  double widest = 0;
  for (const std::string& name : names) widest = std::max(widest, width_of(name));
  const double left = 48 + std::min(widest, kWidestName);
  Scale across{left, kWidth - 40};
  across.include(0);
  across.include_values_of(chart);
  for (const auto& [value, text] : across.ticks(chart.y)) {
    page.body += stroke(across(value), top, across(value), bottom + 4, "#ddd") +
                 label(across(value), bottom + 18, text, kCentred);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    page.body += label(left - 8, top + (row * (static_cast<double>(i) + 0.5)) + (kGap / 2) + 4,
                       shortened(names[i], kWidestName), kFlushRight);
  }
  for (series = 0; series < chart.series.size(); ++series) {
    for (const ChartPoint& point : chart.series[series].points) {
      if (!std::isfinite(point.y)) continue;
      const double y = top + kGap + (row * point.x) +
                       (is_grouped ? kBarHeight * static_cast<double>(series) : 0);
      page.body += mark_of(point, bar(across(0), across(point.y), y, series));
      if (point.low < point.high)
        page.body += whisker(across(point.low), across(point.high), y + (kBarHeight / 2));
    }
  }
  page.body += stroke(across(0), top, across(0), bottom, "#000") +
               stroke(left, bottom, across.to, bottom, "#000") +
               label((left + across.to) / 2, bottom + 38, chart.y.title, kCentred) +
               label(-(top + bottom) / 2, 24, chart.x.title,
                     R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  page.height = bottom + 46;
  return page.finish(chart.caption);
}

}  // namespace wordwarp
