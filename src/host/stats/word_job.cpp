#include "stats/word_job.hpp"

#include <atomic>

#include "concord/resident/search_job.hpp"
#include "stats/card_lists.hpp"
#include "stats/gram_counts.hpp"
#include "stats/windows.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::stats {
namespace {

/// This serves a GPU that cannot search for the node, or cannot hold a count of every word.
std::vector<WordCount> count_by_sorting(const WordJob& job, const CountedText& text,
                                        const sort::Method& method, const Context& context) {
  std::vector<GramStarts> starts;
  for (std::size_t task = 0; task < text.tasks; ++task) {
    for (const auto& [document, begin, end] : text.stretches_of(task))
      starts.push_back({begin, end - begin, document});
  }
  const Grams words(*job.lexicon, 1, std::move(starts));
  const std::size_t key_words = words.code().key().words;
  std::vector<WordCount> counts(job.lexicon->size());
  sort::tally_all(words.as_keys(context), method, job.options->memory_bytes, context,
                  [&](std::span<const std::uint64_t> records) {
                    for (; !records.empty();
                         records = records.subspan(key_words + base::kTallyWords)) {
                      counts[words.code().id(records.data(), 0)] = {
                          records[key_words], sort::groups_in(records[key_words + 1])};
                    }
                  });
  return counts;
}

CountedWords count_around(const WordJob& job, std::uint64_t expected_tokens,
                          const sort::Method& method, const Context& context) {
  const concord::Searcher searcher(*job.node, context);
  std::atomic<std::uint64_t> hits = 0;
  const auto windows_of = [&](std::size_t task) {
    Windows windows = find_windows(*job.node, searcher, job.around.span, searcher.tasks()[task]);
    hits += windows.hits;
    return std::move(windows.stretches);
  };
  const CountedText text{searcher.tasks().size(), windows_of, expected_tokens};
  const std::vector<WordCount> counts =
      method.gpu ? count_by_sorting(job, text, method, context)
                 : count_words(*job.lexicon, text, job.options->memory_bytes, context);
  CountedWords found{.rows = listed_words(*job.lexicon, counts, *job.options),
                     .hits = sync::sum_of_ranks(context, hits)};
  for (const WordCount& own : counts) found.tokens_in_windows += own.count;
  const auto totals = count_tokens(*job.lexicon, *job.subcorpus, context);
  for (WordRow& row : found.rows) row.other = (*totals)[row.id];
  return found;
}

}  // namespace

CountedWords run_word_job(const WordJob& job, const Context& context) {
  const concord::IndexData& index = job.lexicon->index();
  double hits = 0;
  concord::Job placed = job.node != nullptr ? concord::search_job(*job.node, hits) : concord::Job();
  auto tokens = static_cast<double>(job.subcorpus->tokens());
  if (job.node != nullptr) {
    tokens = std::min(tokens, hits * (job.around.span.last - job.around.span.first + 1));
  } else if (index.documents() == 1 && job.lexicon->types()) {
    tokens /= 8;  // The postings give these counts.
  }
  placed.size.words_counted = tokens;
  placed.size.words_passed = static_cast<double>(index.tokens());
  if (!job.options->limit) placed.size.bytes_moved = 32.0 * job.lexicon->size();

  CountedWords found;
  placed.host_sorts = job.node != nullptr;
  placed.on_cards = [&](const concord::Cards& cards) {
    found = count_on_cards(cards, job, context);
  };
  placed.on_host = [&](const sort::Method& method) {
    if (job.node != nullptr) {
      found = count_around(job, static_cast<std::uint64_t>(tokens), method, context);
    } else {
      found = {listed_words(*job.lexicon, count_words(*job.lexicon, *job.subcorpus, context),
                            *job.options)};
    }
    found.rows_before_limit = found.rows.size();
  };
  const Execution execution = index.residence().run(placed, hardware_of(*job.options), context);
  found.execution = execution;
  return found;
}

void set_frequency_rows(ListData& list, const std::shared_ptr<const Lexicon>& lexicon,
                        const concord::Subcorpus& subcorpus, std::size_t column,
                        const ListOptions& options, const Context& context) {
  CountedWords found =
      run_word_job({lexicon.get(), &subcorpus, &options, static_cast<WordOrder>(column)}, context);
  list.execution = found.execution;
  set_word_rows(list, {labels_of(lexicon), std::move(found.rows), found.rows_before_limit}, column,
                options, context);
}

}  // namespace wordwarp::stats
