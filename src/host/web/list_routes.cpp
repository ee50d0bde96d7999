#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "web/requests.hpp"
#include "web/routes.hpp"

namespace wordwarp::web {
namespace {

constexpr std::uint64_t kMostRowsPerPage = 5000;
constexpr std::size_t kMostExportBytes = std::size_t{256} << 20;

/// The CQL that finds the row's own hits.
std::string cql_of_row(const std::string& label, const Parameters& in) {
  std::string cql;
  const bool is_ngram = in.text("view") == "ngrams";
  const std::string layer = in.text("layer", "word");
  for (std::size_t at = 0, end = 0; at <= label.size(); at = end + 1) {
    end = is_ngram ? std::min(label.find(' ', at), label.size()) : label.size();
    cql += (at > 0 ? " " : "") +
           cql_for_any_on(layer, std::array{label.substr(at, end - at)},
                          in.is_set("case") || (layer != "word" && layer != "lemma"));
  }
  return cql;
}

Json columns_of(const List& list) {
  Json columns = Json::array();
  for (const ListColumn& column : list.columns())
    columns.push_back(
        {{"name", column.name}, {"is_count", column.is_count}, {"is_text", column.is_text}});
  return columns;
}

Json rows_of(const List& list, std::uint64_t first, std::uint64_t count, const Parameters& in) {
  const ListRows page = list.fetch(first, count);
  const std::size_t width = list.columns().size() - 1;
  Json rows = Json::array();
  for (std::size_t row = 0; row < page.labels.size(); ++row) {
    const auto values = std::span(page.values).subspan(row * width, width);
    rows.push_back({{"label", page.labels[row]},
                    {"cql", cql_of_row(page.labels[row], in)},
                    {"values", std::vector(values.begin(), values.end())}});
    if (!page.texts.empty()) rows.back()["text"] = page.texts[row];
  }
  return rows;
}

/// Gives at least the first `rows` rows of the list. A short list is made much faster than a whole
/// one.
List make_or_recall(const Call& call, ListRequest request, const std::string& command,
                    std::uint64_t rows) {
  // A sketch's limit is for each relation, and a trend's chart needs every row.
  if (request.kind().name != "sketch" && request.kind().name != "trend" && rows < UINT64_MAX)
    request.list.limit = std::min(rows, request.list.limit.value_or(rows));
  const std::string key =
      fmt::format("{} {} {}", command, request.list.limit.value_or(UINT64_MAX),
                  call.reference != nullptr ? call.reference->index.tokens() : 0);
  LastList& last = *call.study.last_list;
  if (const auto kept = last.find(key)) {
    for (const Note& note : kept->notes) call.notes.add(note);
    return kept->list;
  }
  List list = request.make(call.study.index, call.context);
  last.keep(std::make_shared<KeptList>(KeptList{key, list, call.notes.all()}));
  return list;
}

}  // namespace

Json make_list(const Call& call) {
  const std::uint64_t count = call.in.number("rows", kRowsPerPage, kMostRowsPerPage);
  const std::uint64_t first = call.in.number("page", 0, kLastPage) * count;
  // Few readers turn ten pages.
  std::uint64_t rows = 10 * kRowsPerPage;
  while (rows < first + count) rows *= 100;
  const auto [request, command] = read_list_request(call);
  const List list = make_or_recall(call, request, command, rows);
  const std::uint64_t total =
      request.kind().name == "sketch"
          ? list.rows()
          : std::min(list.rows_before_limit(), request.list.limit.value_or(UINT64_MAX));
  return {{"total", total},
          {"columns", columns_of(list)},
          {"rows", rows_of(list, first, count, call.in)},
          {"method", list.method()},
          {"backend", list.backend()},
          {"command", command}};
}

Json draw_chart(const Call& call) {
  const auto [request, command] = read_list_request(call);
  // The chart of keywords shows both ends of their list.
  const List list = make_or_recall(
      call, request, command, request.kind().name == "keywords" ? UINT64_MAX : 10 * kRowsPerPage);
  std::string svg;
  list.write([&](std::string_view text) { svg += text; }, LineFormat::kSvg, call.context);
  constexpr std::string_view kMark = "<g data-row=\"";
  Json rows = Json::object();
  for (std::size_t at = svg.find(kMark); at != std::string::npos; at = svg.find(kMark, at + 1)) {
    std::uint64_t row = 0;
    std::from_chars(&svg[at + kMark.size()], svg.data() + svg.size(), row);
    rows[std::to_string(row)] = rows_of(list, row, 1, call.in).at(0);
  }
  return {{"svg", svg}, {"columns", columns_of(list)}, {"rows", rows}};
}

Response export_file(const Call& call) {
  const Parameters& in = call.in;
  const LineFormat format = in.choice("format", line_format_names());
  Response file{.type = "application/octet-stream"};
  file.body.reserve(kMostExportBytes);  // Untouched pages cost nothing.
  const TextSink sink = [&](std::string_view text) {
    if (file.body.size() + text.size() > kMostExportBytes)
      throw UsageError(
          "the file would be over 256 MiB; narrow the search, or use the command line");
    file.body += text;
  };
  const std::string view = in.text("view", "concordance");
  if (view == "concordance") {
    const LinesRequest request = read_lines_request(call, LineStyle().context).request;
    request.make(call.study.index, call.context)
        .write(sink, {format, request.style.context}, call.context);
  } else {
    read_list_request(call)
        .request.make(call.study.index, call.context)
        .write(sink, format, call.context);
  }
  file.file_name = view + "." + (format == LineFormat::kText ? "txt" : in.text("format"));
  return file;
}

}  // namespace wordwarp::web
