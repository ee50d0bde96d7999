#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "concord/query/explain.hpp"
#include "stats/word_job.hpp"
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
  const concord::Plan plan = stats::plan_for(index.data(), node, options, context);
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
                        {"delta_p"},
                        {"signed_log_likelihood"}},
                       subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "log_dice");
  const auto order = static_cast<stats::WordOrder>(column);
  const auto lexicon = stats::Lexicon::of(index.data(), options, context);
  stats::CountedWords found =
      stats::run_word_job({lexicon.get(), &subcorpus, &options, order, &plan, around}, context);
  list.execution = found.execution;
  if (found.hits == 0) concord::explain_no_hits(index.data(), node, context);

  const std::uint64_t r = around.counts_hits ? found.hits : found.tokens_in_windows;
  const auto pair_of = [r, hits = found.hits, tokens = list.tokens](const stats::WordRow& row) {
    return stats::Cooccurrence{static_cast<double>(row.count), static_cast<double>(r),
                               static_cast<double>(hits), static_cast<double>(row.other),
                               static_cast<double>(tokens)};
  };
  stats::WordColumns table{stats::labels_of(lexicon), std::move(found.rows),
                           found.rows_before_limit};
  table.measure = [pair_of](const stats::WordRow& row, std::span<double> values) {
    const stats::Cooccurrence pair = pair_of(row);
    std::ranges::copy(std::array{pair.frequency, pair.expected(), pair.mi(), pair.mi3(), pair.t(),
                                 pair.z(), pair.log_likelihood(), pair.log_dice(), pair.delta_p(),
                                 pair.signed_log_likelihood()},
                      values.begin());
  };
  table.sort_value = [&](const stats::WordRow& row) {
    return stats::sort_value(order, pair_of(row), static_cast<double>(row.documents));
  };
  stats::set_word_rows(list, std::move(table), column, options, context);
  if (order == stats::WordOrder::kLogLikelihood) list.charted = list.columns.size() - 1;
  list.title = "Collocates of " + stats::name_of(node);
  list.method = fmt::format(
      "{}-{}{} of {} in {}; expected = R × frequency / N, where R = {} is {}; log-likelihood over "
      "four cells",
      stats::name_of_place(span.first), stats::name_of_place(span.last),
      options.within.empty() ? "" : " within " + options.within, count_of(found.hits, "hit"),
      count_of(list.tokens, "token"), format_count(r),
      around.counts_hits ? "the hits, as in Sketch Engine and WordSmith"
                         : "the tokens in the windows, each counted once");
  return {std::move(list), index};
}

}  // namespace wordwarp
