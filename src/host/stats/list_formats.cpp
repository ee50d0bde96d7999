#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <mutex>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "io/spreadsheet.hpp"
#include "stats/list_data.hpp"
#include "text/markup.hpp"
#include "text/tables/cells.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {
namespace {

constexpr std::size_t kRowsAtOnce = 4096;
constexpr std::size_t kLongestNumber = 32;

/// Six decimals without the last zeros, or six digits of a number too small for that. Integers do
/// it several times as fast as a general routine.
char* write_exactly(double value, char* out) {
  const double size = std::abs(value);
  if (!(size < 1e12) || (size < 1e-3 && size > 0))
    return std::to_chars(out, out + kLongestNumber, value, std::chars_format::general,
                         size < 1 ? 6 : 17)
        .ptr;
  if (value < 0) *out++ = '-';
  const auto millionths = static_cast<std::uint64_t>(std::llrint(size * 1e6));
  out = std::to_chars(out, out + kLongestNumber - 1, millionths / 1'000'000).ptr;
  const auto fraction = static_cast<std::uint32_t>(millionths % 1'000'000);
  if (fraction == 0) return out;
  char* end = std::to_chars(out, out + 7, fraction + 1'000'000).ptr;
  *out = '.';
  while (end[-1] == '0') --end;
  return end;
}

std::string for_people(double value, const ListColumn& column) {
  if (std::isnan(value)) return "-";
  return fmt::format("{:.{}f}", value, column.is_count ? 0 : 2 + (std::abs(value) < 1 ? 2 : 0));
}

void append_bar(double share, std::string& out) {
  constexpr double kEighths = 8 * 20;
  constexpr std::array kEnds{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (!(share > 0)) return;
  const auto eighths = static_cast<std::size_t>(std::max(1.0, std::round(share * kEighths)));
  out += "  ";
  for (std::size_t i = 0; i < eighths / 8; ++i) out += "█";
  out += kEnds.at(eighths % 8);
}

void write_spreadsheet(const ListData& list, const TextSink& sink, const Context& context) {
  io::Sheet sheet{.method = list.method};
  for (const ListColumn& column : list.columns) sheet.header.push_back(column.name);
  RowBlock block;
  std::uint64_t done = 0;
  sheet.next_row = [&](std::vector<io::SheetCell>& cells) {
    if (done == list.size) return false;
    const std::size_t row = done % kRowsAtOnce;
    if (row == 0) block = list.rows->fetch({done, std::min(list.size, done + kRowsAtOnce)});
    cells[0] = std::string(block.labels[row]);
    for (std::size_t i = 1, texts = 0; i < cells.size(); ++i) {
      const double value = block.values[(row * (cells.size() - 1)) + i - 1];
      cells[i] =
          list.columns[i].is_text ? io::SheetCell(std::string(block.text(row, texts++))) : value;
    }
    ++done;
    return true;
  };
  io::write_spreadsheet(sheet, list.size, sink, context);
}

class Writer {
 public:
  Writer(const ListData& list, LineFormat format, const Context& context)
      : list_(&list), format_(format), measures_(std::span(list.columns).subspan(1)) {
    for (const ListColumn& column : list.columns) widths_.push_back(column.name.size());
    for (const ListColumn& column : measures_) {
      if (format == LineFormat::kJsonl) separators_.push_back(fmt::format(",\"{}\":", column.name));
      if (format == LineFormat::kTsv || format == LineFormat::kCsv)
        separators_.emplace_back(format == LineFormat::kTsv ? "\t" : ",");
    }
    if (format == LineFormat::kText) measure_widths(context);
  }

  [[nodiscard]] std::string head() const {
    std::vector<std::string> names(list_->columns.size());
    std::ranges::transform(list_->columns, names.begin(), &ListColumn::name);
    if (format_ == LineFormat::kTsv) return fmt::format("{}\n", fmt::join(names, "\t"));
    if (format_ == LineFormat::kCsv)
      return fmt::format("{}{}\r\n", text::kUtf8Bom, fmt::join(names, ","));
    if (format_ == LineFormat::kJsonl) return {};
    if (format_ == LineFormat::kHtml) {
      std::string caption;
      text::append_escaped(list_->method, caption);
      return fmt::format(R"(<!DOCTYPE html>
<meta charset="utf-8">
<title>List</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color-scheme: light dark }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
td, th {{ padding: 0 .6em; text-align: right }}
caption, tr > :first-child {{ text-align: left }}
tbody tr:nth-child(odd) {{ background: #8882 }}
</style>
<table>
<caption>{}</caption>
<thead><tr><th>{}</th></tr></thead>
<tbody>
)",
                         caption, fmt::join(names, "</th><th>"));
    }
    std::string head = fmt::format("{:<{}}", names[0], widths_[0]);
    for (std::size_t i = 1; i < names.size(); ++i)
      head += fmt::format("  {:>{}}", names[i], widths_[i]);
    return head + '\n';
  }

  [[nodiscard]] std::string_view foot() const {
    return format_ == LineFormat::kHtml ? "</tbody>\n</table>\n" : "";
  }

  /// In a long list most rows have the same numbers as the row before, so their text is reused.
  void append(const RowBlock& block, std::string& out) const {
    const std::size_t width = measures_.size();
    std::string numbers;
    for (std::size_t row = 0; row < block.labels.size(); ++row) {
      const double* values = &block.values[row * width];
      if (row == 0 || !std::equal(values, values + width, values - width))
        spell_numbers(block, row, numbers);
      append_label(block.labels[row], out);
      out += numbers;
    }
  }

 private:
  void measure_widths(const Context& context) {
    std::mutex mutex;
    base::parallel_ranges(
        list_->size, kRowsAtOnce, thread_count(context), [&](std::size_t begin, std::size_t end) {
          constexpr std::size_t kMostPadding = 80;
          base::throw_if_cancelled(context);
          const RowBlock block = list_->rows->fetch({begin, end});
          std::vector<std::size_t> own(measures_.size() + 1);
          double largest = 0;
          for (std::size_t row = 0; row < block.labels.size(); ++row) {
            own[0] =
                std::max(own[0], std::min(text::display_width(block.labels[row]), kMostPadding));
            const double* values = &block.values[row * measures_.size()];
            for (std::size_t i = 0, texts = 0; i < measures_.size(); ++i) {
              own[i + 1] = std::max(
                  own[i + 1],
                  measures_[i].is_text
                      ? std::min(text::display_width(block.text(row, texts++)), kMostPadding)
                      : for_people(values[i], measures_[i]).size());
            }
            largest = std::max(largest, values[list_->charted - 1]);
          }
          const std::scoped_lock lock(mutex);
          largest_ = std::max(largest_, largest);
          for (std::size_t i = 0; i < own.size(); ++i) widths_[i] = std::max(widths_[i], own[i]);
        });
  }

  void append_label(std::string_view label, std::string& out) const {
    switch (format_) {
      case LineFormat::kTsv:
        out += label;
        break;
      case LineFormat::kCsv:
        text::append_csv_cell(label, out);
        break;
      case LineFormat::kJsonl:
        text::append_json_string(label,
                                 out.append("{\"").append(list_->columns[0].name).append("\":"));
        break;
      case LineFormat::kHtml:
        text::append_escaped(label, out.append("<tr><td>"));
        break;
      default:
        out.append(printable(label))
            .append(widths_[0] - std::min(widths_[0], text::display_width(label)), ' ');
        break;
    }
  }

  void append_text(std::size_t measure, std::string_view cell, std::string& out) const {
    if (format_ == LineFormat::kText) {
      const std::size_t width = widths_[measure + 1];
      out.append(2 + width - std::min(width, text::display_width(cell)), ' ').append(cell);
    } else if (format_ == LineFormat::kHtml) {
      text::append_escaped(cell, out.append("</td><td>"));
    } else if (format_ == LineFormat::kJsonl) {
      text::append_json_string(cell, out.append(separators_[measure]));
    } else {
      append_label(cell, out.append(separators_[measure]));
    }
  }

  void spell_numbers(const RowBlock& block, std::size_t row, std::string& out) const {
    const double* values = &block.values[row * measures_.size()];
    out.clear();
    std::array<char, kLongestNumber + 8> digits{};
    for (std::size_t i = 0, texts = 0; i < measures_.size(); ++i) {
      if (measures_[i].is_text) {
        append_text(i, block.text(row, texts++), out);
      } else if (format_ == LineFormat::kText) {
        out += fmt::format("  {:>{}}", for_people(values[i], measures_[i]), widths_[i + 1]);
      } else if (format_ == LineFormat::kHtml) {
        out += "</td><td>" + for_people(values[i], measures_[i]);
      } else if (std::isfinite(values[i]) ||
                 (format_ == LineFormat::kTsv && std::isinf(values[i]))) {
        out.append(separators_[i])
            .append(digits.data(), write_exactly(values[i], digits.data()) - digits.data());
      } else {
        out.append(separators_[i]).append(format_ == LineFormat::kJsonl ? "null" : "");
      }
    }
    if (format_ == LineFormat::kText && list_->has_text_bars)
      append_bar(values[list_->charted - 1] / largest_, out);
    if (format_ == LineFormat::kHtml) out += "</td></tr>";
    if (format_ == LineFormat::kJsonl) out += '}';
    out += format_ == LineFormat::kCsv ? "\r\n" : "\n";
  }

  const ListData* list_;
  LineFormat format_;
  std::span<const ListColumn> measures_;
  std::vector<std::string> separators_;
  std::vector<std::size_t> widths_;
  double largest_ = 0;
};

}  // namespace

void write_list(const ListData& list, LineFormat format, const TextSink& sink,
                const Context& context) {
  if (format == LineFormat::kXlsx) return write_spreadsheet(list, sink, context);
  if (format == LineFormat::kSvg) return sink(draw_list(list, context));
  const Writer writer(list, format, context);
  sink(writer.head());
  base::write_in_order(
      list.size, kRowsAtOnce, thread_count(context),
      [&](std::size_t begin, std::size_t end, std::string& text) {
        base::throw_if_cancelled(context);
        writer.append(list.rows->fetch({begin, end}), text);
      },
      sink);
  sink(writer.foot());
}

}  // namespace wordwarp::stats
