#include "wordwarp/concordance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "concord/lines/file_lines.hpp"
#include "concord/lines/gpu_search.hpp"
#include "concord/lines/line_keys.hpp"
#include "concord/lines/result.hpp"
#include "concord/lines/senses.hpp"
#include "concord/output/formatter.hpp"
#include "concord/query/search.hpp"
#include "device/choose.hpp"
#include "text/collation.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp {

namespace concord {

namespace {

std::uint64_t limit_of(const Ordering& ordering) { return ordering.limit.value_or(UINT64_MAX); }

/// Runs `work` by the method that suits so many lines.
void run_placed(const Ordering& ordering, std::uint64_t lines, const Context& context,
                Result& result, const std::function<void(const sort::Method&)>& work) {
  const bool sorts_all = !ordering.keys.empty() && !ordering.limit && !ordering.sample;
  result.backend = sort::run_placed(
      ordering.placement, {ordering.algorithm, {}, ordering.gpu_memory_bytes.value_or(UINT64_MAX)},
      sorts_all ? lines : 0, context, work);
}

bool has_key(std::span<const SortKey> keys, SortKey::Kind kind) {
  return std::ranges::count(keys, kind, &SortKey::kind) > 0;
}

void sort_lines(const Lines& lines, const Ordering& ordering, const sort::Method& method,
                const Context& context, Result& result) {
  const Stopwatch watch;
  result.order = sort::sort_rows(LineKeys(lines, result.keys, ordering.seed), method,
                                 limit_of(ordering), context);
  result.sort_seconds = watch.seconds();
}

void search_and_sort(HitLines& lines, const Plan& plan, const Ordering& ordering,
                     const sort::Method& method, const Context& context, Result& result) {
  const Phrase phrase = plan.phrase();
  GpuSearch found;
  bool in_one_pass = false;
  const bool is_plain = !phrase.empty() && !plan.subcorpus && !plan.company &&
                        plan.bounds.empty() &&
                        std::ranges::all_of(phrase, &TokenTest::is_decided_by_form);
  if (method.gpu && is_plain) {
    const std::vector<SortKey> keys = parse_sort_keys(ordering.keys, phrase.size());
    // Other keys, and a sample, need all the hits on the host first.
    in_one_pass = !keys.empty() && !ordering.sample &&
                  std::ranges::all_of(
                      keys, [](const SortKey& key) { return key.kind == SortKey::Kind::kWord; });
    found = search_on_gpu(lines, phrase, std::span(keys).first(in_one_pass ? keys.size() : 0),
                          method, context);
  } else {
    found.hits = find_hits(plan, context);
  }
  result.hits = found.hits.size();
  result.keys = parse_sort_keys(ordering.keys, found.hits.longest);
  lines.set_hits(std::move(found.hits));
  if (!in_one_pass) {
    if (ordering.sample) keep_sample(lines, *ordering.sample, ordering.seed);
    if (has_key(result.keys, SortKey::Kind::kSense))
      lines.set_senses(find_senses(lines.index(), lines.hits(), ordering, context));
    sort_lines(lines, ordering, method, context, result);
    return;
  }
  const Stopwatch watch;
  if (found.run_ends.size() > 1) {
    sort::merge_runs(LineKeys(lines, result.keys, ordering.seed), found.order, found.run_ends,
                     context);
  }
  found.order.resize(std::min(result.hits, limit_of(ordering)));
  result.order = std::move(found.order);
  result.sort_seconds = found.sort_seconds + watch.seconds();
}

void check_context(const LineStyle& style) {
  if (style.context >= 0 && style.context <= kMaxContext) return;
  throw UsageError(
      fmt::format("--context must be from 0 to {}, not {}", kMaxContext, style.context));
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

void check(const Ordering& ordering) {
  concord::parse_sort_keys(ordering.keys, 1);
  text::check_locale(ordering.locale);
  device::choose_gpus(ordering.placement, false, {});
}

std::uint64_t Concordance::count(const Index& index, const Query& query, const Context& context) {
  return concord::find_hits(concord::compile(index.data(), query, context), context).size();
}

Concordance Concordance::search(const Index& index, const Query& query, const Ordering& ordering,
                                const Context& context) {
  const Stopwatch watch;
  const concord::Plan plan = concord::compile(index.data(), query, context);
  const auto result = std::make_shared<concord::Result>();
  auto lines = std::make_unique<concord::HitLines>(
      index, ordering.keys.empty() ? "" : ordering.locale, context);
  concord::run_placed(ordering, concord::estimate_hits(plan), context, *result,
                      [&](const sort::Method& method) {
                        concord::search_and_sort(*lines, plan, ordering, method, context, *result);
                      });
  result->lines = std::move(lines);
  result->search_seconds = watch.seconds() - result->sort_seconds;
  return Concordance(result);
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
  result->hits = result->lines->size();
  if (ordering.sample) concord::keep_sample(*result->lines, *ordering.sample, ordering.seed);
  concord::run_placed(ordering, result->hits, context, *result, [&](const sort::Method& method) {
    concord::sort_lines(*result->lines, ordering, method, context, *result);
  });
  result->search_seconds = watch.seconds() - result->sort_seconds;
  return Concordance(result);
}

std::uint64_t Concordance::lines() const { return result_->order.size(); }
std::uint64_t Concordance::hits() const { return result_->hits; }
const std::string& Concordance::backend() const { return result_->backend; }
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
  concord::check_context(style);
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
  concord::check_context(style);
  const concord::Listing listing{result_->lines.get(), result_->order, result_->keys, style};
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
