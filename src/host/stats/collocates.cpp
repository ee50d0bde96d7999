#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "concord/query/search.hpp"
#include "stats/measures.hpp"
#include "stats/window_counts.hpp"
#include "stats/word_rows.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

std::string name_of_place(int place) {
  return fmt::format("{}{}", place < 0 ? 'L' : 'R', std::abs(place));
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
  stats::WindowCounts windows =
      stats::count_in_windows(plan, hits, span, lexicon, options, context);
  list.backend = windows.backend;
  stats::WordColumns table{lexicon.words(), std::move(windows.words)};

  const std::uint64_t r = around.counts_hits ? hits.size() : windows.tokens;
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
      count_of(hits.size(), "hit"), count_of(list.tokens, "token"), format_count(r),
      around.counts_hits ? "the hits, as in Sketch Engine and WordSmith"
                         : "the tokens in the windows, each counted once");
  return List(std::move(list));
}

}  // namespace wordwarp
