#include "web/api.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

#include "concord/index/regions.hpp"
#include "concord/lines/hit_lines.hpp"
#include "concord/lines/result.hpp"
#include "concord/output/formatter.hpp"
#include "concord/resident/search_job.hpp"
#include "web/requests.hpp"

namespace wordwarp::web {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t kRowsPerPage = 100;
constexpr std::uint64_t kLastPage = std::uint64_t{1} << 40;
constexpr std::size_t kMostExportBytes = std::size_t{256} << 20;

constexpr std::uint64_t kPlotBins = 240;

base::Stretch plot_bin(std::uint64_t bin, base::Stretch all) {
  const auto start_of = [&](std::uint64_t number) {
    return all.begin + (((number * all.size()) + kPlotBins - 1) / kPlotBins);
  };
  return {start_of(bin), start_of(bin + 1)};
}

Response respond(const Json& json, int status = 200) {
  return {status, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

/// A document may have megabytes between two words.
std::string_view clipped(std::string_view text, bool keep_end = false) {
  constexpr std::size_t kMostBytes = 16'384;
  return text.substr(keep_end ? text.size() - std::min(text.size(), kMostBytes) : 0, kMostBytes);
}

/// Pieces of text, each with the number of the sort key that it is, or -1.
Json stretches_of(std::string_view cell, const concord::Line& line,
                  std::span<const concord::SortKey> keys) {
  Json stretches = Json::array();
  concord::for_each_stretch(cell, line, keys, [&](std::string_view text, int key) {
    if (!text.empty()) stretches.push_back({text, key});
  });
  return stretches;
}

/// What finds the row's own hits.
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

}  // namespace

Response error_response(const Request& request, int status, const std::exception& error) {
  const auto* in_query = dynamic_cast<const QueryError*>(&error);
  return respond({{"error", respell_for(request, error.what())},
                  {"excerpt", in_query != nullptr ? in_query->excerpt() : ""}},
                 status);
}

std::optional<Response> Api::answer(const Request& request, const Context& context) {
  const Parameters in(request);
  if (request.path == "/api/corpus") return corpus();
  if (request.path == "/api/lines") return lines(in, context);
  if (request.path == "/api/context") return wider_context(in);
  if (request.path == "/api/plot") return plot(in, context);
  if (request.path == "/api/list") return list(in, context);
  if (request.path == "/api/export") return export_file(in, context);
  return std::nullopt;
}

Response Api::corpus() const {
  return respond(
      {{"title", options_->title},
       {"tokens", index_->tokens()},
       {"types", index_->vocabulary_size()},
       {"documents", index_->documents()},
       {"layers", index_->layer_names()},
       {"fields", index_->fields()},
       {"vectors", options_->vectors.has_value()},
       {"reference", options_->reference.index || !options_->reference.frequency_list.empty()},
       {"page_rows", kRowsPerPage}});
}

Response Api::lines(const Parameters& in, const Context& context) const {
  const std::uint64_t first = in.number("page", 0, kLastPage) * kRowsPerPage;
  LinesRequest request = read_lines_request(in, *options_, 14);
  request.ordering.limit =
      std::min(request.ordering.limit.value_or(UINT64_MAX), first + kRowsPerPage);
  const Concordance found = request.make(*index_, context);
  const concord::Result& result = found.data();
  const concord::Hits& hits = dynamic_cast<const concord::HitLines&>(*result.lines).hits();
  Json lines = Json::array();
  const bool has_senses = std::ranges::count(found.columns(), "sense") > 0;
  concord::Line line;
  for (std::uint64_t at = first; at < found.lines(); ++at) {
    const std::uint64_t row = result.order[at];
    result.lines->fill(row, {}, {.context = request.style.context, .with_words = true}, line);
    lines.push_back({{"document", line.cells[0]},
                     {"at", hits.starts[row]},
                     {"length", hits.length(row)},
                     {"left", stretches_of(clipped(line.cells[2], true), line, result.keys)},
                     {"node", clipped(line.cells[3])},
                     {"right", stretches_of(clipped(line.cells[4]), line, result.keys)},
                     {"sense", has_senses ? line.cells[5] : ""}});
  }
  return respond({{"total", found.hits()},
                  {"lines", lines},
                  {"near", request.search.words_near(*index_)},
                  {"backend", found.backend()}});
}

Response Api::wider_context(const Parameters& in) const {
  const concord::IndexData& data = index_->data();
  const std::uint64_t at = in.number("at", 0, data.tokens() - 1);
  concord::HitLines one(*index_, concord::Alphabet(data, "", {}));
  one.set_hits(
      {.starts = {at}, .longest = std::max<std::size_t>(in.number("length", 1, 10'000), 1)});
  concord::Line line;
  one.fill(0, {}, {.context = static_cast<int>(in.number("words", 80, concord::kMaxContext))},
           line);
  Json fields = Json::array();
  const concord::Document document = data.document_at(at);
  fields.push_back(Json::array({"document", clipped(data.name(document))}));
  const concord::AttributeTable table(data.file(), "fields.");
  for (std::size_t field = 0; field < data.schema().fields.size(); ++field) {
    const std::string_view value = table.value(document.number, field);
    if (!value.empty())
      fields.push_back(Json::array({data.schema().fields[field], clipped(value)}));
  }
  return respond({{"left", clipped(line.cells[2], true)},
                  {"node", clipped(line.cells[3])},
                  {"right", clipped(line.cells[4])},
                  {"fields", fields}});
}

/// The whole subcorpus first, and then the documents with the most hits.
Response Api::plot(const Parameters& in, const Context& context) const {
  constexpr std::size_t kMostDocuments = 50;
  const concord::IndexData& data = index_->data();
  const Query query = read_lines_request(in, *options_, 0).search.resolve(*index_);
  const concord::Plan plan = concord::compile(data, query, context);
  const concord::Subcorpus subcorpus = plan.documents(context);
  const auto count = [&](std::span<const base::Stretch> stretches) {
    Execution execution;
    return concord::count_hits_in(
        plan, stretches, {options_->placement, options_->gpu_memory_bytes}, context, execution);
  };

  std::vector<base::Stretch> stretches;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> owners;
  for (std::uint64_t bin = 0; bin < kPlotBins; ++bin) {
    subcorpus.for_each(plot_bin(bin, {0, subcorpus.tokens()}),
                       [&](std::uint64_t document, base::Stretch positions) {
                         stretches.push_back(positions);
                         owners.emplace_back(bin, document);
                       });
  }
  std::vector<std::uint64_t> whole(kPlotBins);
  struct Strip {
    concord::Document document;
    std::uint64_t hits;
  };
  std::vector<Strip> strips;
  auto owner = owners.begin();
  for (const std::uint64_t hits : count(stretches)) {
    const auto [bin, document] = *owner++;
    if (hits == 0) continue;
    if (strips.empty() || strips.back().document.number != document)
      strips.push_back({data.document(document), 0});
    strips.back().hits += hits;
    whole[bin] += hits;
  }
  const std::size_t documents = strips.size();
  std::ranges::stable_sort(strips, std::greater(), &Strip::hits);
  strips.resize(std::min(documents, kMostDocuments));

  stretches.clear();
  for (const Strip& strip : strips) {
    for (std::uint64_t bin = 0; bin < kPlotBins; ++bin)
      stretches.push_back(plot_bin(bin, {strip.document.begin, strip.document.end}));
  }
  const std::vector<std::uint64_t> bins = count(stretches);
  Json rows = Json::array();
  for (const auto& [document, hits] : strips) {
    const auto own = std::span(bins).subspan(rows.size() * kPlotBins, kPlotBins);
    rows.push_back({{"document", data.name(document)},
                    {"hits", hits},
                    {"tokens", document.end - document.begin},
                    {"bins", std::vector(own.begin(), own.end())}});
  }
  const std::uint64_t hits = std::reduce(whole.begin(), whole.end());
  return respond({{"whole", {{"hits", hits}, {"tokens", subcorpus.tokens()}, {"bins", whole}}},
                  {"documents", rows},
                  {"total", documents}});
}

List Api::count_or_recall(const Parameters& in, const Context& context) {
  // A short list is made much faster than a whole one, and few readers turn ten pages.
  std::uint64_t rows = 10 * kRowsPerPage;
  while (rows <= in.number("page", 0, kLastPage) * kRowsPerPage) rows *= 100;
  const std::string key = in.key_without("page") + std::to_string(rows);
  {
    const std::scoped_lock lock(mutex_);
    if (list_ && key == list_key_) return *list_;
    list_.reset();
  }
  ListRequest request = read_list_request(in, *options_);
  request.list.limit = std::min(rows, request.list.limit.value_or(rows));
  List list = request.make(*index_, context);
  const std::scoped_lock lock(mutex_);
  list_ = list;
  list_key_ = key;
  return list;
}

Response Api::list(const Parameters& in, const Context& context) {
  const List list = count_or_recall(in, context);
  Json columns = Json::array();
  for (const ListColumn& column : list.columns())
    columns.push_back({{"name", column.name}, {"is_count", column.is_count}});
  const ListRows page = list.fetch(in.number("page", 0, kLastPage) * kRowsPerPage, kRowsPerPage);
  Json rows = Json::array();
  for (std::size_t row = 0, width = columns.size() - 1; row < page.labels.size(); ++row) {
    const auto values = std::span(page.values).subspan(row * width, width);
    rows.push_back({{"label", page.labels[row]},
                    {"cql", cql_of_row(page.labels[row], in)},
                    {"values", std::vector(values.begin(), values.end())}});
    if (!page.texts.empty()) rows.back()["text"] = page.texts[row];
  }
  const std::uint64_t total =
      std::min(list.rows_before_limit(), in.number("limit", UINT64_MAX, UINT64_MAX));
  return respond({{"total", total},
                  {"columns", columns},
                  {"rows", rows},
                  {"method", list.method()},
                  {"backend", list.backend()}});
}

Response Api::export_file(const Parameters& in, const Context& context) const {
  const LineFormat format = in.choice("format", line_format_names());
  Response file{.type = "application/octet-stream"};
  const TextSink sink = [&](std::string_view text) {
    if (file.body.size() + text.size() > kMostExportBytes)
      throw UsageError(
          "the file would be over 256 MiB; narrow the search, or use the command line");
    file.body += text;
  };
  const std::string view = in.text("view", "concordance");
  if (view == "concordance") {
    const LinesRequest request = read_lines_request(in, *options_, LineStyle().context);
    request.make(*index_, context).write(sink, {format, request.style.context}, context);
  } else {
    read_list_request(in, *options_).make(*index_, context).write(sink, format, context);
  }
  file.file_name = view + "." + (format == LineFormat::kText ? "txt" : in.text("format"));
  return file;
}

}  // namespace wordwarp::web
