#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/charts.hpp"

/// The parts that all pictures are made of. Lengths are in pixels.
namespace wordwarp::charts {

inline constexpr double kWidth = 900;
inline constexpr double kLineHeight = 14;

inline constexpr std::string_view kCentred = R"(text-anchor="middle")";
inline constexpr std::string_view kFlushRight = R"(text-anchor="end")";

const char* colour_of(std::size_t number);

/// Estimates the width of the words in the usual font.
double width_of(std::string_view words);
/// Cuts the words short, with an ellipsis, if they are wider than `width`.
std::string shortened(std::string_view words, double width);

std::string label(double x, double y, std::string_view words, std::string_view attributes = {});
std::string dot(double x, double y, double radius, std::size_t colour);
std::string stroke(double x, double y, double to_x, double to_y, std::string_view colour);
/// Lets a page tell which row of a table the point's mark stands for.
std::string mark_of(const ChartPoint& point, const std::string& shapes);
std::string framed(const std::string& body, double height);

/// A picture that grows downwards.
struct Page {
  std::string body;
  double height = 12;

  void add_title(const std::string& title);
  /// Writes the series' names, and returns the middle of the room left for each one's sample. It
  /// returns nothing if a series has no name.
  std::vector<std::pair<double, double>> add_legend(const Chart& chart);
  std::string finish(const std::string& caption);
};

/// Spreads the values that it has been shown over a side of the picture.
struct Scale {
  double from;
  double to;
  bool is_logarithmic = false;
  double least = std::numeric_limits<double>::max();
  double most = std::numeric_limits<double>::lowest();

  void include(double value);
  /// Includes every y of the chart, with its interval and a little room.
  void include_values_of(const Chart& chart);
  double operator()(double value) const;

  /// The axis's ticks, at multiples of 1, 2 or 5 times a power of ten, each with its label.
  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks(const ChartAxis& axis) const;
};

}  // namespace wordwarp::charts
