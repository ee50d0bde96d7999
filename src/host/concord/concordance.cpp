#include "wordwarp/concordance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "concord/file_lines.hpp"
#include "concord/formatter.hpp"
#include "concord/gpu_search.hpp"
#include "concord/line_keys.hpp"
#include "device/choose.hpp"
#include "device/emulation.hpp"
#include "text/collation.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {

namespace concord {

struct Result {
  std::unique_ptr<Lines> lines;
  std::vector<SortKey> keys;
  sort::Order order;
  std::uint64_t hits = 0;
  std::string backend;
  double search_seconds = 0;
  double sort_seconds = 0;
};

namespace {

std::uint64_t limit_of(const Ordering& ordering) { return ordering.limit.value_or(UINT64_MAX); }

/// Runs `work` by the method that suits so many lines. Under `auto` the CPU takes over from a GPU
/// that fails.
template <typename Work>
void run_placed(const Ordering& ordering, std::uint64_t lines, const Context& context,
                Result& result, const Work& work) {
  // About what a thread sorts while a GPU starts.
  constexpr std::uint64_t kLinesPerThread = 20'000'000;
  const bool large = !ordering.keys.empty() && !ordering.limit && !ordering.sample &&
                     lines > kLinesPerThread * base::thread_count(context);
  const std::vector<Gpu> gpus = device::choose_gpus(ordering.placement, large, context);
  if (!gpus.empty()) {
    device::note_if_several(gpus, context);
    try {
      result.backend = device::gpu_backend_name();
      work(sort::Method{ordering.algorithm, gpus.front(),
                        ordering.gpu_memory_bytes.value_or(UINT64_MAX)});
      return;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (ordering.placement.backend == Backend::kCuda) throw;
      base::tell(context, Severity::kWarning, fmt::format("running on the CPU: {}", error.what()));
    }
  }
  result.backend = "cpu";
  work(sort::Method{ordering.algorithm});
}

void sample_and_sort(Lines& lines, const Ordering& ordering, const sort::Method& method,
                     const Context& context, Result& result) {
  if (ordering.sample) keep_sample(lines, *ordering.sample, ordering.seed);
  const base::Stopwatch watch;
  result.order = sort::sort_rows(LineKeys(lines, result.keys, ordering.seed), method,
                                 limit_of(ordering), context);
  result.sort_seconds = watch.seconds();
}

void search_and_sort(HitLines& lines, const Phrase& phrase, const Ordering& ordering,
                     const sort::Method& method, const Context& context, Result& result) {
  // Other keys, and a sample, need all the hits on the host first.
  const bool in_one_pass = method.gpu && !result.keys.empty() && !ordering.sample &&
                           std::ranges::all_of(result.keys, [](const SortKey& key) {
                             return key.kind == SortKey::Kind::kWord;
                           });
  GpuSearch found;
  if (method.gpu) {
    found = search_on_gpu(lines, phrase,
                          std::span(result.keys).first(in_one_pass ? result.keys.size() : 0),
                          method, context);
  } else {
    found.hits = find_hits(lines.index(), phrase, context);
  }
  result.hits = found.hits.size();
  lines.set_hits(std::move(found.hits));
  if (!in_one_pass) {
    sample_and_sort(lines, ordering, method, context, result);
    return;
  }
  const base::Stopwatch watch;
  sort::merge_runs(LineKeys(lines, result.keys, ordering.seed), found.order, found.run_ends,
                   context);
  found.order.resize(std::min(result.hits, limit_of(ordering)));
  result.order = std::move(found.order);
  result.sort_seconds = found.sort_seconds + watch.seconds();
}

void write_lines(const Listing& listing, const Formatter& formatter, OutputFile& file,
                 const Context& context) {
  struct alignas(128) Task {
    std::size_t first = 0;
    Line line;
    std::string text;
  };
  // About as much text as fits a core's cache.
  const std::size_t lines_per_task = (20'000 / (listing.style.context + 2)) + 1;
  const std::span<const std::uint64_t> order = listing.order;
  std::vector<Task> tasks(
      std::min<std::size_t>(base::thread_count(context), (order.size() / lines_per_task) + 1));
  std::size_t taken = 0;

  const auto take = [&](unsigned i) {
    base::throw_if_cancelled(context);
    return (tasks[i].first = std::exchange(taken, taken + lines_per_task)) < order.size();
  };
  const auto format = [&, request = listing.request()](unsigned i) {
    Task& task = tasks[i];
    task.text.clear();
    for (std::size_t at = task.first; at < std::min(order.size(), task.first + lines_per_task);
         ++at) {
      listing.lines->fill(order[at], order.subspan(at + 1), request, task.line);
      formatter.append(task.line, task.text);
    }
  };
  base::run_pipeline(static_cast<unsigned>(tasks.size()),
                     {take, format, [&](unsigned i) { file.write(tasks[i].text); }});
}

}  // namespace
}  // namespace concord

void check(const Ordering& ordering) {
  concord::parse_sort_keys(ordering.keys, 1);
  text::check_locale(ordering.locale);
  device::choose_gpus(ordering.placement, false, {});
}

std::uint64_t Concordance::count(const Index& index, const Query& query, const Context& context) {
  return concord::find_hits(index.data(), concord::compile(index.data(), query, context), context)
      .size();
}

Concordance Concordance::search(const Index& index, const Query& query, const Ordering& ordering,
                                const Context& context) {
  const base::Stopwatch watch;
  const concord::Phrase phrase = concord::compile(index.data(), query, context);
  const auto result = std::make_shared<concord::Result>();
  result->keys = concord::parse_sort_keys(ordering.keys, phrase.size());
  auto lines = std::make_unique<concord::HitLines>(
      index, phrase.size(), result->keys.empty() ? "" : ordering.locale, context);
  concord::run_placed(ordering, concord::estimate_hits(index.data(), phrase), context, *result,
                      [&](const sort::Method& method) {
                        concord::search_and_sort(*lines, phrase, ordering, method, context,
                                                 *result);
                      });
  result->lines = std::move(lines);
  result->search_seconds = watch.seconds() - result->sort_seconds;
  return Concordance(result);
}

Concordance Concordance::sort_file(const std::string& path, const LinesFileOptions& options,
                                   const Ordering& ordering, const Context& context) {
  const base::Stopwatch watch;
  const auto result = std::make_shared<concord::Result>();
  result->lines = concord::read_lines_file(path, options, ordering.locale, context);
  result->keys = concord::parse_sort_keys(ordering.keys, result->lines->node_words());
  if (std::ranges::count(result->keys, concord::SortKey::Kind::kDocument, &concord::SortKey::kind) >
      0) {
    throw UsageError(
        "--sort doc needs a corpus; a file's lines sort by L, N and R keys, or random");
  }
  result->hits = result->lines->size();
  concord::run_placed(ordering, result->hits, context, *result, [&](const sort::Method& method) {
    concord::sample_and_sort(*result->lines, ordering, method, context, *result);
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

void Concordance::write(OutputFile& file, const LineStyle& style, const Context& context) const {
  if (style.context < 0 || style.context > concord::kMaxContext) {
    throw UsageError(
        fmt::format("--context must be from 0 to {}, not {}", concord::kMaxContext, style.context));
  }
  const concord::Listing listing{result_->lines.get(), result_->order, result_->keys, style};
  const auto formatter = style.format == LineFormat::kText
                             ? concord::make_text_formatter(listing, context)
                             : concord::make_table_formatter(listing);
  std::string frame;
  formatter->begin(frame);
  file.write(std::exchange(frame, {}));
  concord::write_lines(listing, *formatter, file, context);
  formatter->end(frame);
  file.write(frame);
}

}  // namespace wordwarp
