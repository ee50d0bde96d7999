#include "wordwarp/concordance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "concord/lines/file_lines.hpp"
#include "concord/lines/line_keys.hpp"
#include "concord/lines/line_search.hpp"
#include "concord/output/formatter.hpp"
#include "device/choose.hpp"
#include "text/collation.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp {

namespace concord {

namespace {

bool has_key(std::span<const SortKey> keys, SortKey::Kind kind) {
  return std::ranges::count(keys, kind, &SortKey::kind) > 0;
}

void write_lines(const Listing& listing, const Formatter& formatter, const TextSink& sink,
                 const Context& context) {
  // About as much text as fits a core's cache.
  const std::size_t lines_per_task = (20'000 / (listing.style.context + 2)) + 1;
  const std::span<const std::uint64_t> order = listing.order;
  const auto format = [&, request = listing.request()](std::size_t begin, std::size_t end,
                                                       std::string& text) {
    base::throw_if_cancelled(context);
    Line line;
    for (std::size_t at = begin; at < end; ++at) {
      listing.lines->fill(order[at], order.subspan(at + 1), request, line);
      formatter.append(line, text);
    }
  };
  base::write_in_order(order.size(), lines_per_task, thread_count(context), format, sink);
}

}  // namespace
}  // namespace concord

void check(const LineStyle& style) {
  if (style.format == LineFormat::kSvg)
    throw UsageError("lines have no chart; for .svg use dispersion, trend or another list");
  if (style.context >= 0 && style.context <= concord::kMaxContext) return;
  throw UsageError(
      fmt::format("--context must be from 0 to {}, not {}", concord::kMaxContext, style.context));
}

void check(const Ordering& ordering) {
  concord::parse_sort_keys(ordering.keys, 1);
  text::check_locale(ordering.locale);
  device::choose_gpus(ordering.placement, false, {});
}

std::uint64_t Concordance::count(const Index& index, const Query& query, const Context& context) {
  return search(index, query, {.limit = 0}, context).hits();
}

Concordance Concordance::search(const Index& index, const Query& query, const Ordering& ordering,
                                const Context& context) {
  return Concordance(
      std::make_shared<concord::Result>(concord::search_lines(index, query, ordering, context)));
}

Concordance Concordance::sort_file(const std::string& path, const LinesFileOptions& options,
                                   const Ordering& ordering, const Context& context) {
  const Stopwatch watch;
  const auto result = std::make_shared<concord::Result>();
  result->lines = concord::read_lines_file(path, options, ordering.locale, context);
  result->keys = concord::parse_sort_keys(ordering.keys, result->lines->node_words());
  if (concord::has_key(result->keys, concord::SortKey::Kind::kDocument) ||
      concord::has_key(result->keys, concord::SortKey::Kind::kSense)) {
    throw UsageError(
        "--sort doc and sense need a corpus; a file's lines sort by L, N and R keys, or random");
  }
  for (const concord::SortKey& key : result->keys) {
    if (key.kind == concord::SortKey::Kind::kNamed)
      concord::throw_no_key(key, "a file's lines have no fields or layers");
  }
  result->hits = result->lines->size();
  if (ordering.sample) concord::keep_sample(*result->lines, *ordering.sample, ordering.seed);
  const bool sorts_all = !result->keys.empty() && !ordering.limit;
  const auto lines = static_cast<double>(sorts_all ? result->lines->size() : 0);
  result->execution = sort::run_placed(
      ordering.placement, {.gpu_memory_bytes = ordering.gpu_memory_bytes.value_or(UINT64_MAX)},
      {.lines_sorted = lines,
       .bytes_moved = 4 * lines * static_cast<double>(result->keys.size() + 1)},
      context,
      [&](const sort::Method& method) { concord::sort_lines(ordering, method, context, *result); });
  result->search_seconds = watch.seconds() - result->sort_seconds;
  return Concordance(result);
}

std::uint64_t Concordance::lines() const { return result_->order.size(); }
std::uint64_t Concordance::hits() const { return result_->hits; }
const std::string& Concordance::backend() const { return result_->execution.backend; }
const Execution& Concordance::execution() const { return result_->execution; }
double Concordance::search_seconds() const { return result_->search_seconds; }
double Concordance::sort_seconds() const { return result_->sort_seconds; }

bool Concordance::has_same_lines_as(const Concordance& other) const {
  const auto identity_in = [](const concord::Result& result) {
    return [&result](std::uint64_t row) { return result.lines->identity(row); };
  };
  return std::ranges::equal(result_->order, other.result_->order, {}, identity_in(*result_),
                            identity_in(*other.result_));
}

const std::vector<std::string>& Concordance::columns() const {
  return result_->lines->columns().names;
}

void Concordance::for_each_row(
    std::uint64_t first, std::uint64_t count, const LineStyle& style,
    const std::function<void(std::span<const std::string_view>)>& visit) const {
  check(style);
  const std::span<const std::uint64_t> order = result_->order;
  concord::Line line;
  for (std::uint64_t at = first; at < order.size() && at - first < count; ++at) {
    result_->lines->fill(order[at], order.subspan(at + 1), {.context = style.context}, line);
    visit(line.cells);
  }
}

void Concordance::write(OutputFile& file, const LineStyle& style, const Context& context) const {
  write([&](std::string_view text) { file.write(text); }, style, context);
}

void Concordance::write(const TextSink& sink, const LineStyle& style,
                        const Context& context) const {
  check(style);
  const concord::Listing listing{result_->lines.get(), result_->order, result_->keys, style};
  if (style.format == LineFormat::kXlsx) return concord::write_spreadsheet(listing, sink, context);
  const auto formatter = style.format == LineFormat::kText
                             ? concord::make_text_formatter(listing, context)
                             : concord::make_table_formatter(listing);
  std::string frame;
  formatter->begin(frame);
  sink(std::exchange(frame, {}));
  concord::write_lines(listing, *formatter, sink, context);
  formatter->end(frame);
  sink(frame);
}

}  // namespace wordwarp
