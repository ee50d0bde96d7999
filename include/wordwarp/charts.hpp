#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

/// Charts. Each function returns the text of an SVG image, and escapes any text that it is given.
namespace wordwarp {

/// A word's place on a two-dimensional map, as `map_neighbours` gives it.
struct MapPoint {
  std::string word;
  double x;
  double y;
  /// The index of the chosen word that this word is, or is a neighbour of.
  std::size_t group;
  /// True for a word that the user asked for, and false for a neighbour.
  bool is_chosen;
};
/// Draws each word at its place.
std::string draw_map(std::span<const MapPoint> points);

struct ChartPoint {
  double x;
  double y;
  /// An interval around y. It is drawn if it is not empty.
  double low = 0;
  double high = 0;
  /// The table row that the point stands for. If it is set, the point's mark lies in an SVG group
  /// with this number as its `data-row`.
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
  /// The labels of an axis of categories. A point's x is then an index into them.
  std::vector<std::string> categories;
};

/// The data and labels of a chart. Points whose y is not finite are left out.
struct Chart {
  std::string title;
  /// The caption is printed small, below the chart.
  std::string caption;
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartSeries> series;
};

/// Draws a line for each series, with its own colour, dashes and marker, so that the chart prints
/// in grey too.
std::string draw_curves(const Chart& chart);
/// Draws a bar chart. The categories go down the side, and each has a bar for each series.
std::string draw_bars(const Chart& chart);

struct Curve {
  std::string name;
  /// The loss of each epoch. There must be at least one.
  std::vector<double> losses;
};
/// Draws loss against epoch, with a line for each curve.
std::string draw_losses(std::span<const Curve> curves);

}  // namespace wordwarp
