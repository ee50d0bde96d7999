#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "charts/svg.hpp"

namespace wordwarp {
namespace {

using namespace charts;

constexpr double kPlotHeight = 440;
constexpr std::size_t kMostMarkers = 100;

std::string marker(double x, double y, std::size_t series) {
  constexpr std::array kShapes{"", "m-3.5 -3.5h7v7h-7z", "m0 -5l4.5 8h-9z", "m0 -5l5 5l-5 5l-5 -5z",
                               "m0 5l4.5 -8h-9z"};
  if (series % kShapes.size() == 0) return dot(x, y, 3.8, series);
  return fmt::format("<path d=\"M{:.1f} {:.1f}{}\" fill=\"{}\"/>\n", x, y,
                     kShapes.at(series % kShapes.size()), colour_of(series));
}

std::string polyline(const std::string& points, std::size_t series) {
  constexpr std::array kDashes{"none", "8 4", "2 3", "10 3 2 3"};
  return fmt::format(
      "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\" "
      "stroke-dasharray=\"{}\"/>\n",
      points, colour_of(series), kDashes.at(series % kDashes.size()));
}

std::string curve(const Chart& chart, std::size_t series, const Scale& across, const Scale& up) {
  const std::vector<ChartPoint>& points = chart.series[series].points;
  std::string line;
  std::string marks;
  std::string highs;
  std::string lows;
  for (const ChartPoint& point : points) {
    if (!std::isfinite(point.y)) continue;
    const double x = across(point.x);
    line += fmt::format("{:.1f},{:.1f} ", x, up(point.y));
    if (points.size() <= kMostMarkers) {
      marks += mark_of(point, marker(x, up(point.y), series));
    } else if (point.row) {
      marks += mark_of(point, dot(x, up(point.y), 1, series));
    }
    const bool has_interval = point.low < point.high;
    highs += fmt::format("{:.1f},{:.1f} ", x, up(has_interval ? point.high : point.y));
    lows.insert(0, fmt::format("{:.1f},{:.1f} ", x, up(has_interval ? point.low : point.y)));
    if (has_interval && points.size() == 1)
      marks += stroke(x, up(point.low), x, up(point.high), colour_of(series));
  }
  const auto is_bare = [](const ChartPoint& point) { return !(point.low < point.high); };
  const std::string band =
      std::ranges::all_of(points, is_bare)
          ? ""
          : fmt::format("<polygon points=\"{}{}\" fill=\"{}\" fill-opacity=\"0.15\"/>\n", highs,
                        lows, colour_of(series));
  return band + polyline(line, series) + marks;
}

}  // namespace

std::string draw_curves(const Chart& chart) {
  Page page;
  page.add_title(chart.title);
  std::size_t series = 0;
  for (const auto& [x, y] : page.add_legend(chart)) {
    page.body += polyline(fmt::format("{},{} {},{}", x - 14, y, x + 14, y), series);
    page.body += marker(x, y, series++);
  }
  Scale up{page.height + kPlotHeight, page.height, chart.y.is_logarithmic};
  up.include_values_of(chart);
  Scale across{110, kWidth - 60, chart.x.is_logarithmic};
  for (const ChartSeries& each : chart.series) {
    for (const ChartPoint& point : each.points) across.include(point.x);
  }

  const double left = across.from - 20;
  const double right = across.to + 20;
  for (const auto& [value, text] : up.ticks(chart.y)) {
    page.body += stroke(left, up(value), right, up(value), "#ddd") +
                 label(left - 8, up(value) + 4, text, kFlushRight);
  }
  for (const auto& [value, text] : across.ticks(chart.x)) {
    page.body += stroke(across(value), up.from, across(value), up.from + 5, "#000") +
                 label(across(value), up.from + 19, text, kCentred);
  }
  page.body += stroke(left, up.from, right, up.from, "#000") +
               stroke(left, up.from, left, up.to, "#000") +
               label((left + right) / 2, up.from + 40, chart.x.title, kCentred) +
               label(-(up.from + up.to) / 2, 24, chart.y.title,
                     R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  for (series = 0; series < chart.series.size(); ++series)
    page.body += curve(chart, series, across, up);
  page.height = up.from + 48;
  return page.finish(chart.caption);
}

std::string draw_losses(std::span<const Curve> curves) {
  Chart chart{.x = {.title = "epoch", .has_whole_numbers = true}, .y = {"loss"}};
  for (const Curve& curve : curves) {
    std::vector<ChartPoint>& points = chart.series.emplace_back(ChartSeries{curve.name}).points;
    for (const double loss : curve.losses)
      points.push_back({static_cast<double>(points.size() + 1), loss});
  }
  return draw_curves(chart);
}

}  // namespace wordwarp
