#include "charts/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "text/markup.hpp"
#include "text/unicode.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::charts {
namespace {

constexpr double kLetterWidth = 7.2;
constexpr double kEdge = 16;

}  // namespace

/// The palette is Okabe and Ito's, less its yellow. Colour-blind readers can tell its colours
/// apart.
const char* colour_of(std::size_t number) {
  constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                "#e69f00", "#56b4e9", "#000000"};
  return kColours.at(number % kColours.size());
}

std::string label(double x, double y, std::string_view words, std::string_view attributes) {
  std::string safe = printable(words);
  for (const std::string_view banned : {"\uFFFE", "\uFFFF"}) {  // XML forbids both.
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

double width_of(std::string_view words) {
  return kLetterWidth * static_cast<double>(text::display_width(printable(words)));
}

std::string shortened(std::string_view words, double width) {
  std::string safe = printable(words);
  if (width_of(safe) <= width) return safe;
  std::size_t end = 0;
  for (double used = 2 * kLetterWidth; used <= width && end < safe.size();)
    used += kLetterWidth * text::display_width(text::next_code_point(safe, end));
  return safe.substr(0, end) + "…";
}

std::string stroke(double x, double y, double to_x, double to_y, std::string_view colour) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", x, y, to_x, to_y,
                     colour);
}

std::string mark_of(const ChartPoint& point, const std::string& shapes) {
  return point.row ? fmt::format("<g data-row=\"{}\">{}</g>\n", *point.row, shapes) : shapes;
}

std::string framed(const std::string& body, double height) {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"{0}\" height=\"{1}\" "
      "fill=\"white\"/>\n{2}</svg>\n",
      kWidth, std::ceil(height), body);
}

void Page::add_title(const std::string& title) {
  if (title.empty()) return;
  body += label(kEdge, height + 16, shortened(title, 0.7 * kWidth),
                R"(font-size="15" font-weight="bold")");
  height += 28;
}

std::vector<std::pair<double, double>> Page::add_legend(const Chart& chart) {
  constexpr double kSampleWidth = 36;
  std::vector<std::pair<double, double>> samples;
  double x = kEdge;
  for (const ChartSeries& series : chart.series) {
    if (series.name.empty()) return {};
    const std::string name = shortened(series.name, kWidth / 2);
    if (x + kSampleWidth + width_of(name) > kWidth - kEdge) {
      x = kEdge;
      height += kLineHeight + 6;
    }
    samples.emplace_back(x + 14, height + 10);
    body += label(x + kSampleWidth, height + 14, name);
    x += kSampleWidth + width_of(name) + 20;
  }
  height += kLineHeight + 12;
  return samples;
}

std::string Page::finish(const std::string& caption) {
  std::string line;
  const auto end_line = [&] {
    body += label(kEdge, height += kLineHeight, std::exchange(line, {}),
                  R"(font-size="11" fill="#555")");
  };
  for (const std::string& word : split_at_spaces(printable(caption))) {
    if (!line.empty() && 0.85 * width_of(line + word) > kWidth - (2 * kEdge)) end_line();
    line += word + " ";
  }
  if (!line.empty()) end_line();
  return framed(body, height + 12);
}

void Scale::include(double value) {
  if (!std::isfinite(value) || (is_logarithmic && value <= 0)) return;
  least = std::min(least, value);
  most = std::max(most, value);
}

void Scale::include_values_of(const Chart& chart) {
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      include(point.y);
      if (!(point.low < point.high)) continue;
      include(point.low);
      include(point.high);
    }
  }
  if (chart.y.starts_at_zero || least > most) include(is_logarithmic ? 1 : 0);
  const double room = most > least ? 0.04 * (most - least) : std::max(1.0, 0.04 * std::abs(most));
  if (least != 0) least = is_logarithmic ? least / 1.5 : least - room;
  most = is_logarithmic ? most * 1.5 : most + room;
}

double Scale::operator()(double value) const {
  const auto placed = [&](double number) {
    return is_logarithmic ? std::log(std::max(number, least)) : number;
  };
  const double length = placed(most) - placed(least);
  return from + ((to - from) * (length > 1e-9 ? (placed(value) - placed(least)) / length : 0.5));
}

std::vector<std::pair<double, std::string>> Scale::ticks(const ChartAxis& axis) const {
  std::vector<std::pair<double, std::string>> all;
  if (least > most) return all;
  const auto add = [&](double value) {
    if (value < least || value > most) return;
    // Years take no commas.
    const bool is_large = value >= 1e4 && value < 1e18 && value == std::floor(value);
    all.emplace_back(value, is_large ? format_count(static_cast<std::uint64_t>(value))
                                     : fmt::format("{:.6g}", value + 0.0));
  };
  if (is_logarithmic) {
    for (auto power = static_cast<int>(std::floor(std::log10(least))); std::pow(10, power) <= most;
         ++power) {
      add(std::pow(10, power));
      if (most / least > 1000) continue;
      add(2 * std::pow(10, power));
      add(5 * std::pow(10, power));
    }
    return all;
  }
  const double rough = std::max((most - least) / 10, axis.has_whole_numbers ? 1 : 1e-9);
  double step = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < rough ? factor : 1;
  for (int i = 0; i <= 10; ++i) add((std::ceil(least / step) + i) * step);
  return all;
}

}  // namespace wordwarp::charts
