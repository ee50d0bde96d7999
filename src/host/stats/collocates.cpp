#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "concord/query/search.hpp"
#include "concord/span.hpp"
#include "stats/gram_counts.hpp"
#include "stats/measures.hpp"
#include "stats/word_rows.hpp"

namespace wordwarp {
namespace stats {
namespace {

std::string name_of_place(int place) {
  return fmt::format("{}{}", place < 0 ? 'L' : 'R', std::abs(place));
}

/// The tokens in the windows, each once. The windows on each side rise with their hits, so the two
/// sides are merged as they come.
std::vector<GramStarts> find_windows(const concord::IndexData& index, const concord::Hits& hits,
                                     const Span& span) {
  std::vector<GramStarts> windows;
  windows.reserve(2 * hits.size());
  const auto add = [&](base::Stretch window, std::uint64_t document) {
    if (window.size() == 0) return;
    GramStarts* last = windows.empty() ? nullptr : &windows.back();
    if (last != nullptr && last->document == document && window.begin <= last->begin + last->size) {
      last->size = std::max(last->size, window.end - last->begin);
    } else {
      windows.push_back({window.begin, window.size(), document});
    }
  };
  for (std::size_t first = 0, end = 0; first < hits.size(); first = end) {
    const concord::Document document = index.document_at(hits.starts[first]);
    while (end < hits.size() && document.holds(hits.starts[end])) ++end;
    const auto left_of = [&](std::size_t hit) {
      return concord::span_before(span, hits.starts[hit], document);
    };
    const auto right_of = [&](std::size_t hit) {
      return concord::span_after(span, hits.starts[hit] + hits.length(hit), document);
    };
    for (std::size_t left = first, right = first; left < end || right < end;) {
      const bool takes_left =
          right == end || (left < end && left_of(left).begin <= right_of(right).begin);
      add(takes_left ? left_of(left++) : right_of(right++), document.number);
    }
  }
  return windows;
}

}  // namespace
}  // namespace stats

List List::collocates(const Index& index, const Query& node, const CollocateOptions& around,
                      const ListOptions& options, const Context& context) {
  const Span& span = around.span;
  span.check();
  const concord::Plan plan = concord::compile_within(index.data(), node, options.where, context);
  const concord::Subcorpus subcorpus = plan.documents(context);
  stats::ListData list("word",
                       {{"frequency", true},
                        {"expected"},
                        {"mi"},
                        {"mi3"},
                        {"t"},
                        {"z"},
                        {"log_likelihood"},
                        {"log_dice"},
                        {"delta_p"}},
                       subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "log_dice");
  const stats::Lexicon lexicon(index.data(), options, context);
  const concord::Hits hits = concord::find_hits(plan, context);
  const std::vector<stats::GramStarts> windows = stats::find_windows(index.data(), hits, span);
  std::uint64_t in_windows = 0;
  for (const stats::GramStarts& window : windows) in_windows += window.size;

  const stats::GramCode code(1, lexicon, index.documents());
  stats::WordColumns table{lexicon.words(), std::vector<stats::WordCount>(lexicon.size())};
  list.backend = stats::count_grams(lexicon, code, windows, options, context, [&] {
    return [&, words = code.shape().words](std::span<const std::uint64_t> records) {
      for (std::size_t at = 0; at < records.size(); at += words + base::kTallyWords)
        table.counts[code.id(&records[at], 0)] = {records[at + words],
                                                  sort::groups_in(records[at + words + 1])};
    };
  });

  const std::uint64_t r = around.counts_hits ? hits.size() : in_windows;
  const stats::Cooccurrence totals{0, static_cast<double>(r), static_cast<double>(hits.size()), 0,
                                   static_cast<double>(list.tokens)};
  table.measure = [totals, all = stats::count_tokens(lexicon, subcorpus, context)](
                      std::uint32_t id, const stats::WordCount& own, std::span<double> values) {
    stats::Cooccurrence pair = totals;
    pair.observed = static_cast<double>(own.count);
    pair.frequency = static_cast<double>(all[id]);
    std::ranges::copy(std::array{pair.frequency, pair.expected(), pair.mi(), pair.mi3(), pair.t(),
                                 pair.z(), pair.log_likelihood(), pair.log_dice(), pair.delta_p()},
                      values.begin());
  };
  std::vector<std::uint32_t> ids = stats::listed_words(lexicon, table.counts, options);
  stats::set_word_rows(list, std::move(table), std::move(ids), column, options, context);
  list.method = fmt::format(
      "{}-{} of {} in {}; expected = R × frequency / N, where R = {} is {}; log-likelihood over "
      "four cells",
      stats::name_of_place(span.first), stats::name_of_place(span.last),
      base::count_of(hits.size(), "hit"), base::count_of(list.tokens, "token"),
      base::format_count(r),
      around.counts_hits ? "the hits, as in Sketch Engine and WordSmith"
                         : "the tokens in the windows, each counted once");
  return List(std::move(list));
}

}  // namespace wordwarp
