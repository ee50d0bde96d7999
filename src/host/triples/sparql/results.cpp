#include "triples/sparql/results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/cells.hpp"
#include "text/unicode.hpp"
#include "triples/terms.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::triples {
namespace {

/// Words, numbers and booleans as a query spells them.
std::string for_people(std::string_view term) {
  if (term.empty()) return {};
  const TermParts parts = split_term(term);
  if (parts.kind == TermKind::kIri && parts.value.starts_with(kWordNamespace))
    return printable(parts.value.substr(kWordNamespace.size() - 1));
  const bool is_bare =
      parts.datatype.starts_with(kXsd) &&
      text::is_among(parts.datatype.substr(kXsd.size()), " integer decimal double boolean ");
  return printable(is_bare ? parts.value : term);
}

void append_json_term(std::string_view term, std::string& out) {
  const TermParts parts = split_term(term);
  if (parts.kind == TermKind::kIri) out += R"({"type":"uri","value":)";
  if (parts.kind == TermKind::kBlank) out += R"({"type":"bnode","value":)";
  if (parts.kind == TermKind::kLiteral) out += R"({"type":"literal","value":)";
  text::append_json_string(parts.value, out);
  if (!parts.language.empty())
    text::append_json_string(parts.language, out.append(R"(,"xml:lang":)"));
  if (!parts.datatype.empty())
    text::append_json_string(parts.datatype, out.append(R"(,"datatype":)"));
  out += '}';
}

}  // namespace

void ResultWriter::append_padded(std::string_view text, std::size_t column,
                                 std::string& out) const {
  out += text;
  if (column + 1 < names_.size())
    out.append(2 + widths_[column] - std::min(widths_[column], text::display_width(text)), ' ');
}

void ResultWriter::start(std::size_t rows, const Cells& cells) {
  constexpr std::size_t kMostPadding = 80;
  std::string head = format_ == ResultFormat::kJson ? R"({"head":{"vars":[)" : "";
  for (std::size_t column = 0; column < names_.size(); ++column) {
    const std::string& name = names_[column];
    if (format_ == ResultFormat::kJson)
      text::append_json_string(name, head.append(column > 0 ? "," : ""));
    if (format_ == ResultFormat::kTsv) head.append(column > 0 ? "\t?" : "?").append(name);
    if (format_ != ResultFormat::kText) continue;
    std::size_t width = text::display_width(name);
    for (std::size_t row = 0; row < std::min<std::size_t>(rows, 1000); ++row)
      width = std::max(width, text::display_width(for_people(cells(row, column))));
    widths_.push_back(std::min(width, kMostPadding));
    append_padded(printable(name), column, head);
  }
  (*sink_)(head + (format_ == ResultFormat::kJson ? R"(]},"results":{"bindings":[)" : "\n"));
}

void ResultWriter::append_row(std::size_t row, const Cells& cells, std::string& out) const {
  if (format_ == ResultFormat::kJson) out += written_ + row == 0 ? "\n{" : ",\n{";
  for (std::size_t column = 0; column < names_.size(); ++column) {
    const std::string_view term = cells(row, column);
    if (format_ == ResultFormat::kTsv) {
      if (column > 0) out += '\t';
      out += term;
    } else if (format_ == ResultFormat::kText) {
      append_padded(for_people(term), column, out);
    } else if (!term.empty()) {
      if (out.back() != '{') out += ',';
      text::append_json_string(names_[column], out);
      append_json_term(term, out.append(":"));
    }
  }
  out += format_ == ResultFormat::kJson ? '}' : '\n';
}

void ResultWriter::write(std::size_t rows, const Cells& cells) {
  if (rows == 0) return;
  if (written_ == 0) start(rows, cells);
  constexpr std::size_t kRowsPerTask = 1024;
  const auto format = [&](std::size_t begin, std::size_t end, std::string& text) {
    for (std::size_t row = begin; row < end; ++row) append_row(row, cells, text);
  };
  base::write_in_order(rows, kRowsPerTask, rows > kRowsPerTask ? thread_count(*context_) : 1,
                       format, *sink_);
  written_ += rows;
}

void ResultWriter::finish() {
  if (written_ == 0) start(0, {});
  if (format_ == ResultFormat::kJson) (*sink_)("\n]}}\n");
}

void write_truth(bool truth, ResultFormat format, const TextSink& sink) {
  sink(format == ResultFormat::kJson ? fmt::format("{{\"head\":{{}},\"boolean\":{}}}\n", truth)
                                     : fmt::format("{}\n", truth));
}

}  // namespace wordwarp::triples
