#include <fmt/format.h>

#include "concord/query/subcorpus.hpp"
#include "stats/card_lists.hpp"
#include "stats/gram_buckets.hpp"
#include "stats/gram_rows.hpp"
#include "stats/word_job.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

std::vector<GramStarts> starts_in(const concord::Subcorpus& subcorpus, std::size_t n) {
  std::vector<GramStarts> starts;
  for (const concord::Document& part : subcorpus.parts()) {
    if (part.end - part.begin >= n)
      starts.push_back({part.begin, part.end - part.begin + 1 - n, part.number});
  }
  return starts;
}

void set_gram_rows(ListData& list, const std::shared_ptr<const Lexicon>& lexicon, std::size_t n,
                   const concord::Subcorpus& subcorpus, std::size_t column,
                   const ListOptions& options, const Context& context) {
  const GramCode code(n, *lexicon);
  base::RecordFilter filter{options.min_count, options.limit.value_or(UINT64_MAX)};
  if (column > 0)
    filter.order = column == 3 ? base::RecordOrder::kGroups : base::RecordOrder::kCount;
  const auto new_rows = [&] {
    return std::make_unique<GramRows>(lexicon, code, filter, options.memory_bytes, list.tokens,
                                      context);
  };

  const auto tokens = static_cast<double>(subcorpus.tokens());
  concord::Job job{{.words_passed = 4 * static_cast<double>(lexicon->index().tokens()),
                    .key_words = tokens * code.key().words}};
  // About two in three n-grams occur once.
  if (!options.limit) job.size.bytes_moved = (options.min_count > 1 ? 4 : 24) * tokens;
  job.host_sorts = true;
  job.on_cards = [&](const concord::Cards& cards) {
    std::unique_ptr<GramRows> rows = new_rows();
    const std::uint64_t count = tally_on_cards(cards, {lexicon.get(), &subcorpus, code, filter},
                                               context, [&](auto records) { rows->add(records); });
    rows->finish();
    list.set_rows(std::move(rows), count, options);
  };
  job.on_host = [&](const sort::Method& method) {
    std::unique_ptr<GramRows> rows = new_rows();
    const Grams grams(*lexicon, n, starts_in(subcorpus, n));
    if (method.gpu || !tally_by_buckets(grams, options.memory_bytes, context, *rows)) {
      sort::tally_all(grams.as_keys(context), method, options.memory_bytes, context,
                      [&](auto records) { rows->add(records); });
    }
    const std::uint64_t count = rows->finish();
    list.set_rows(std::move(rows), count, options);
  };
  list.execution = lexicon->index().residence().run(job, hardware_of(options), context);
}

}  // namespace
}  // namespace stats

List List::ngrams(const Index& index, int n, const ListOptions& options, const Context& context) {
  if (n < 1 || n > kLongestGram)
    throw UsageError(fmt::format("--n must be from 1 to {}, not {}", kLongestGram, n));
  const concord::Subcorpus subcorpus(index.data(), options.where, context);
  stats::ListData list("ngram", {}, subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "count");
  const auto lexicon = stats::Lexicon::of(index.data(), options, context);
  if (n == 1) {
    stats::set_frequency_rows(list, lexicon, subcorpus, column, options, context);
  } else {
    stats::set_gram_rows(list, lexicon, n, subcorpus, column, options, context);
  }
  list.method = fmt::format("{}-grams within documents, of {}", n, count_of(list.tokens, "token"));
  return List(std::move(list));
}

}  // namespace wordwarp
