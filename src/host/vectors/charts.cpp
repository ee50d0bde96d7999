#include "wordwarp/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include "text/markup.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

constexpr double kWidth = 900;
constexpr double kHeight = 640;
constexpr double kMargin = 70;
constexpr double kLineHeight = 14;

/// Okabe and Ito's, which colour-blind readers can tell apart; their yellow is left out.
const char* colour_of(std::size_t number) {
  constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                "#e69f00", "#56b4e9", "#000000"};
  return kColours.at(number % kColours.size());
}

std::string label(double x, double y, std::string_view words, std::string_view attributes) {
  std::string safe = printable(words);
  for (const std::string_view banned : {"\uFFFE", "\uFFFF"}) {  // XML has neither.
    for (std::size_t at = 0; (at = safe.find(banned, at)) != std::string::npos;)
      safe.replace(at, banned.size(), text::kReplacementCharacter);
  }
  std::string element = fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>)", x, y, attributes);
  text::append_escaped(safe, element);
  return element + "</text>\n";
}

std::string dot(double x, double y, double radius, std::size_t colour) {
  return fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\"/>\n", x, y, radius,
                     colour_of(colour));
}

std::string framed(const std::string& body) {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"{0}\" height=\"{1}\" "
      "fill=\"white\"/>\n{2}</svg>\n",
      kWidth, kHeight, body);
}

/// Spreads the values that it has been shown over a side of the picture.
struct Axis {
  double from;
  double to;
  double least = std::numeric_limits<double>::max();
  double most = std::numeric_limits<double>::lowest();

  void include(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  double operator()(double value) const {
    return from + ((to - from) * (most - least > 1e-9 ? (value - least) / (most - least) : 0.5));
  }
  /// At 1, 2 or 5 times a power of ten.
  [[nodiscard]] std::vector<double> ticks(double least_step) const {
    const double rough = std::max((most - least) / 8, least_step);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough <= power       ? 1
                                 : rough <= 2 * power ? 2
                                 : rough <= 5 * power ? 5
                                                      : 10);
    std::vector<double> values;
    for (int i = 0; i < 10 && (std::ceil(least / step) + i) * step <= most; ++i)
      values.push_back((std::ceil(least / step) + i) * step);
    return values;
  }
};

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
  const std::string word = printable(point.word);
  double width = 0;
  for (std::size_t at = 0; at < word.size();)
    width += (point.is_chosen ? 7.6 : 6.8) * text::display_width(text::next_code_point(word, at));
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
  Axis across{kMargin, kWidth - kMargin};
  Axis up{kHeight - (kMargin / 2), kMargin / 2};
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
    body += label(taken.back().left, taken.back().bottom - 3, point.word,
                  fmt::format(R"(fill="{}"{})", colour_of(point.group),
                              point.is_chosen ? R"( font-weight="bold")" : ""));
  }
  return framed(body);
}

std::string draw_losses(std::span<const Curve> curves) {
  Axis across{kMargin, kWidth - (kMargin / 2)};
  Axis up{kHeight - kMargin, kMargin / 2};
  across.include(1);
  for (const Curve& curve : curves) {
    across.include(static_cast<double>(curve.losses.size()));
    for (const double loss : curve.losses) {
      up.include(0.98 * loss);
      up.include(1.02 * loss);
    }
  }
  constexpr std::string_view kCentred = R"(text-anchor="middle")";
  constexpr std::string_view kFlushRight = R"(text-anchor="end")";
  std::string body = label(kWidth / 2, kHeight - 20, "epoch", kCentred) +
                     label(kMargin - 8, 20, "loss", kFlushRight);
  for (const double epoch : across.ticks(1))
    body += label(across(epoch), up.from + 20, fmt::format("{:.0f}", epoch), kCentred);
  for (const double loss : up.ticks(1e-4)) {
    body += fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"#ddd\"/>\n", across.from, up(loss),
                        across.to);
    body += label(kMargin - 8, up(loss) + 4, fmt::format("{:.5g}", loss), kFlushRight);
  }
  for (std::size_t i = 0; i < curves.size(); ++i) {
    std::string line;
    double epoch = 0;
    for (const double loss : curves[i].losses) {
      line += fmt::format("{:.1f},{:.1f} ", across(++epoch), up(loss));
      if (curves[i].losses.size() <= 100) body += dot(across(epoch), up(loss), 3, i);
    }
    body +=
        fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\"/>\n",
                    line, colour_of(i));
    body += label(across.to, up.to + (16.0 * static_cast<double>(i)), curves[i].name,
                  fmt::format(R"({} fill="{}")", kFlushRight, colour_of(i)));
  }
  return framed(body);
}

}  // namespace wordwarp
