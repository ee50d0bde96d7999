#include <fmt/core.h>

#include <algorithm>

#include "concord/output/formatter.hpp"
#include "text/markup.hpp"
#include "text/tables/cells.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

Line header_of(const Columns& columns) {
  return {.cells = {columns.names.begin(), columns.names.end()}};
}

class Tsv final : public Formatter {
 public:
  explicit Tsv(const Columns& columns) : columns_(&columns) {}

  void begin(std::string& out) const override {
    Columns flat = *columns_;
    for (std::string& name : flat.names) std::ranges::replace_if(name, text::is_control, ' ');
    append(header_of(flat), out);
  }

  void append(const Line& line, std::string& out) const override {
    for (const std::string_view cell : line.cells) {
      out += cell;
      out += '\t';
    }
    out.back() = '\n';
  }

 private:
  const Columns* columns_;
};

class Csv final : public Formatter {
 public:
  explicit Csv(const Columns& columns) : columns_(&columns) {}

  void begin(std::string& out) const override {
    out += text::kUtf8Bom;
    append(header_of(*columns_), out);
  }

  void append(const Line& line, std::string& out) const override {
    for (const std::string_view cell : line.cells) {
      text::append_csv_cell(cell, out);
      out += ',';
    }
    out.back() = '\r';
    out += '\n';
  }

 private:
  const Columns* columns_;
};

class JsonLines final : public Formatter {
 public:
  explicit JsonLines(const Columns& columns) : numeric_(columns.numeric) {
    for (const std::string& name : columns.names) {
      std::string& label = labels_.emplace_back(labels_.empty() ? "{" : ",");
      text::append_json_string(name, label);
      label += ':';
    }
  }

  void append(const Line& line, std::string& out) const override {
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      out += labels_[i];
      if (std::ranges::count(numeric_, i) > 0) {
        out += line.cells[i].empty() ? "null" : line.cells[i];
      } else {
        text::append_json_string(line.cells[i], out);
      }
    }
    out += "}\n";
  }

 private:
  std::vector<std::size_t> numeric_;
  std::vector<std::string> labels_;
};

class Html final : public Formatter {
 public:
  explicit Html(const Listing& listing)
      : columns_(&listing.lines->columns()),
        keys_(listing.keys),
        method_(listing.lines->method()) {}

  void begin(std::string& out) const override {
    out += fmt::format(R"(<!DOCTYPE html>
<meta charset="utf-8">
<title>Concordance</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color-scheme: light dark }}
table {{ border-collapse: collapse; white-space: nowrap }}
td, th {{ padding: 0 .3em; text-align: left }}
tbody tr:nth-child(odd) {{ background: #8882 }}
tr > :nth-child({}) {{ text-align: right }}
tr > :nth-child({}) {{ text-align: center; font-weight: bold }}
mark {{ background: none; color: #28c }} .k0 {{ color: #d43 }} .k1 {{ color: #294 }}
</style>
<table>
)",
                       columns_->left + 1, columns_->node + 1);
    if (!method_.empty()) {
      text::append_escaped(method_, out.append("<caption>"));
      out += "</caption>\n";
    }
    out += "<thead><tr>";
    for (const std::string& name : columns_->names) {
      out += "<th>";
      text::append_escaped(name, out);
      out += "</th>";
    }
    out += "</tr></thead>\n<tbody>\n";
  }

  void append(const Line& line, std::string& out) const override {
    out += "<tr>";
    const bool mirrors = reads_right_to_left(line, *columns_);
    for (std::size_t column = 0; column < line.cells.size(); ++column) {
      const bool is_side = column == columns_->left || column == columns_->right;
      const std::string_view cell =
          line.cells[mirrors && is_side ? columns_->left + columns_->right - column : column];
      out += mirrors && (is_side || column == columns_->node) ? "<td dir=\"rtl\">" : "<td>";
      for_each_stretch(cell, line, keys_, [&](std::string_view stretch, int key) {
        if (key >= 0) out += fmt::format("<mark class=\"k{}\">", key);
        text::append_escaped(stretch, out);
        if (key >= 0) out += "</mark>";
      });
      out += "</td>";
    }
    out += "</tr>\n";
  }

  void end(std::string& out) const override { out += "</tbody>\n</table>\n"; }

 private:
  const Columns* columns_;
  std::span<const SortKey> keys_;
  std::string method_;
};

}  // namespace

bool reads_right_to_left(const Line& line, const Columns& columns) {
  const auto is_mirrored = [&](std::size_t column) {
    return text::starts_right_to_left(line.cells[column]);
  };
  return is_mirrored(columns.node) || (is_mirrored(columns.left) && is_mirrored(columns.right));
}

std::unique_ptr<Formatter> make_table_formatter(const Listing& listing) {
  const Columns& columns = listing.lines->columns();
  switch (listing.style.format) {
    case LineFormat::kCsv:
      return std::make_unique<Csv>(columns);
    case LineFormat::kJsonl:
      return std::make_unique<JsonLines>(columns);
    case LineFormat::kHtml:
      return std::make_unique<Html>(listing);
    default:
      return std::make_unique<Tsv>(columns);
  }
}

}  // namespace wordwarp::concord
