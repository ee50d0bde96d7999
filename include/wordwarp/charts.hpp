#pragma once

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

struct Curve {
  std::string name;
  /// For each epoch; there is at least one.
  std::vector<double> losses;
};
std::string draw_losses(std::span<const Curve> curves);

}  // namespace wordwarp
