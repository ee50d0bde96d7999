#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "charts/svg.hpp"

namespace wordwarp {
namespace {

using namespace charts;

constexpr double kHeight = 640;
constexpr double kMargin = 70;

struct Box {
  double left;
  double top;
  double right;
  double bottom;

  [[nodiscard]] double area() const { return (right - left) * (bottom - top); }
  [[nodiscard]] double overlap(const Box& other) const {
    return std::max(0.0, std::min(right, other.right) - std::max(left, other.left)) *
           std::max(0.0, std::min(bottom, other.bottom) - std::max(top, other.top));
  }
};

/// Of the places around a point, the first that covers least of what is there already.
Box place_label(double x, double y, const MapPoint& point, std::span<const Box> taken) {
  const double width = (point.is_chosen ? 1.06 : 0.95) * width_of(point.word);
  Box best{};
  double least = std::numeric_limits<double>::max();
  for (const double rise : {0.5, 1.1, -0.1, 1.4, -0.4, 2.0, -1.0}) {
    for (const double left : {x + 5, x - 5 - width, x - (width / 2)}) {
      const Box box{left, y - (rise * kLineHeight), left + width, y + ((1 - rise) * kLineHeight)};
      double covered = 4 * (box.area() - box.overlap({0, 0, kWidth, kHeight}));
      for (const Box& other : taken) covered += box.overlap(other);
      if (covered + 1 < least) std::tie(best, least) = std::pair(box, covered);
    }
  }
  return best;
}

}  // namespace

std::string draw_map(std::span<const MapPoint> points) {
  Scale across{kMargin, kWidth - kMargin};
  Scale up{kHeight - (kMargin / 2), kMargin / 2};
  for (const MapPoint& point : points) {
    across.include(point.x);
    up.include(point.y);
  }
  std::string body;
  std::vector<Box> taken;
  for (const MapPoint& point : points) {
    const double x = across(point.x);
    const double y = up(point.y);
    body += dot(x, y, point.is_chosen ? 4 : 2.5, point.group);
    taken.push_back({x - 3, y - 3, x + 3, y + 3});
  }
  for (const MapPoint& point : points) {
    taken.push_back(place_label(across(point.x), up(point.y), point, taken));
    body += mark_of({.row = &point - points.data()},
                    label(taken.back().left, taken.back().bottom - 3, point.word,
                          fmt::format(R"(fill="{}"{})", colour_of(point.group),
                                      point.is_chosen ? R"( font-weight="bold")" : "")));
  }
  return framed(body, kHeight);
}

}  // namespace wordwarp
