#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

/// Pictures, as SVG. Any text is safe in them.
namespace wordwarp {

struct MapPoint {
  std::string word;
  double x;
  double y;
  /// Which of the chosen words it is, or is near to.
  std::size_t group;
  bool is_chosen;
};
std::string draw_map(std::span<const MapPoint> points);

struct ChartPoint {
  double x;
  double y;
  /// An interval around y. It is drawn if it is not empty.
  double low = 0;
  double high = 0;
  /// The row of a table that it shows. Its mark then lies in a group with that `data-row`.
  std::optional<std::size_t> row;
};

struct ChartSeries {
  std::string name;
  std::vector<ChartPoint> points;
};

struct ChartAxis {
  std::string title;
  bool is_logarithmic = false;
  bool starts_at_zero = false;
  bool has_whole_numbers = false;
  /// If there are any, x counts them from 0.
  std::vector<std::string> categories;
};

/// Points whose y is not finite are left out.
struct Chart {
  std::string title;
  /// In small print below.
  std::string caption;
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartSeries> series;
};

/// A line for each series, with its own colour, dashes and marker, so that it prints in grey too.
std::string draw_curves(const Chart& chart);
/// The categories go down the side, and each has a bar for each series.
std::string draw_bars(const Chart& chart);

struct Curve {
  std::string name;
  /// For each epoch; there is at least one.
  std::vector<double> losses;
};
std::string draw_losses(std::span<const Curve> curves);

}  // namespace wordwarp
