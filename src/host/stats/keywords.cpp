#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/word_table.hpp"
#include "stats/measures.hpp"
#include "stats/ngrams.hpp"
#include "stats/reference.hpp"
#include "stats/word_job.hpp"
#include "text/collation.hpp"
#include "text/documents/lines.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

/// The words or n-grams of both corpora. A row's `other` is its count in the reference.
class BothCorpora {
 public:
  /// Any entry may turn out to be a keyword, so the options' limit is applied after the measures.
  BothCorpora(std::shared_ptr<const Lexicon> lexicon, std::size_t n, ListOptions options)
      : lexicon_(std::move(lexicon)), n_(n), options_(std::move(options)) {
    options_.limit.reset();
    options_.sort = "ngram";
  }

  Execution count_study(const concord::Subcorpus& subcorpus, const Context& context) {
    if (n_ > 1) {
      const ListData grams = list_ngrams(lexicon_, n_, subcorpus, options_, context);
      visit_rows(grams, [&](std::string_view label, const WordCount& own) {
        // Tokens that hold spaces can give two n-grams one spelling.
        WordRow& row = row_for(lexicon_->key_of(label), label);
        row.count += own.count;
        row.documents = std::max(row.documents, own.documents);
      });
      sorted_ = rows_.size();
      return grams.execution;
    }
    for (std::uint32_t id = 0; id < lexicon_->size(); ++id)
      row_for(lexicon_->key_of(lexicon_->words()[id]), lexicon_->words()[id]);
    const CountedWords found = run_word_job({lexicon_.get(), &subcorpus, &options_}, context);
    for (const WordRow& row : found.rows) rows_[row.id] = {row.id, row.count, row.documents};
    sorted_ = rows_.size();
    return found.execution;
  }

  void add_reference(std::string_view label, std::uint64_t count) {
    if (count == 0) return;
    const std::string key = lexicon_->spell(label);
    if (const std::optional<std::uint32_t> id = keys_.find(key)) {
      rows_[*id].other += count;
      has_any_in_common_ = has_any_in_common_ || rows_[*id].count > 0;
    } else if (lists_absent() && is_listed(label)) {
      row_for(key, printable(lexicon_->shown(label))).other = count;
    }
  }

  [[nodiscard]] bool has_any_in_common() const { return has_any_in_common_; }

  /// Returns the rows in alphabetical order.
  WordColumns take_rows(const std::function<bool(const WordRow&)>& is_kept,
                        const Context& context) {
    std::erase_if(rows_, [&](const WordRow& row) {
      if (row.count > 0) return !is_kept(row);
      // Rows that only the reference brought were filtered as they came. The others are single
      // words.
      const bool is_wanted =
          row.id >= sorted_ || lexicon_->is_listed(static_cast<std::uint32_t>(row.id));
      return row.other == 0 || !lists_absent() || !is_wanted || !is_kept(row);
    });
    if (!rows_.empty() && rows_.back().id >= sorted_) {
      const std::vector<std::uint32_t> ranks = text::collation_ranks(
          rows_.size(), [&](std::size_t i) { return (*labels_)[rows_[i].id]; }, lexicon_->locale(),
          context);
      const std::vector<WordRow> unsorted = rows_;
      for (std::size_t i = 0; i < ranks.size(); ++i) rows_[ranks[i]] = unsorted[i];
    }
    return {labels_, std::move(rows_)};
  }

 private:
  [[nodiscard]] bool lists_absent() const {
    return options_.min_count <= 1 && options_.min_documents == 0;
  }

  [[nodiscard]] bool is_listed(std::string_view label) const {
    const auto lists = [&](std::string_view word) { return lexicon_->filter().lists(word); };
    if (n_ == 1) return lists(label);
    const std::vector<std::string> words = split_at_spaces(label);
    return words.size() >= n_ && std::ranges::all_of(words, lists);
  }

  WordRow& row_for(std::string_view key, std::string_view label) {
    const std::uint32_t id = keys_.intern(key);
    if (id == rows_.size()) {
      rows_.push_back({id});
      labels_->push_back(label);
    }
    return rows_[id];
  }

  std::shared_ptr<const Lexicon> lexicon_;
  std::size_t n_;
  ListOptions options_;
  base::WordTable keys_;
  std::shared_ptr<base::WordList> labels_ = std::make_shared<base::WordList>();
  std::vector<WordRow> rows_;
  /// This many leading rows come from the study corpus, and are in order.
  std::size_t sorted_ = 0;
  bool has_any_in_common_ = false;
};

}  // namespace
}  // namespace stats

List List::keywords(const Index& index, const Reference& reference, const ListOptions& options,
                    const Context& context) {
  return keywords_of(index, reference, {}, options, context);
}

List List::keywords_of(const Index& index, const Reference& reference, const KeywordOptions& key,
                       const ListOptions& options, const Context& context) {
  stats::check_gram_length(key.n);
  if (!(key.significance > 0 && key.significance <= 1))
    throw UsageError("--significance must be above 0 and at most 1, such as 0.001");
  const concord::Subcorpus subcorpus = stats::subcorpus_for(index.data(), options, context);
  stats::ListData list(key.n > 1 ? "ngram" : "word",
                       {{"reference_count", true},
                        {"reference_per_million"},
                        {"log_likelihood"},
                        {"log_ratio"},
                        {"simple_maths"},
                        {"percent_diff"},
                        {"p"},
                        {"signed_log_likelihood"}},
                       subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "log_likelihood");
  stats::BothCorpora both(stats::Lexicon::of(index.data(), options, context), key.n, options);
  list.execution = both.count_study(subcorpus, context);
  const std::uint64_t others = stats::visit_reference(
      index, reference, key.n, options,
      [&](std::string_view label, const stats::WordCount& own) {
        both.add_reference(label, own.count);
      },
      context);
  if (others == 0) throw UsageError("the reference has no words; widen it");
  if (!both.has_any_in_common() && !reference.frequency_list.empty() && key.n > 1 &&
      is_first_rank(context))
    tell(context, Severity::kWarning, "the frequency list has none of the corpus's n-grams");

  const auto keyness = [tokens = list.tokens, others](const stats::WordRow& row) {
    return stats::Keyness{static_cast<double>(row.count), static_cast<double>(tokens),
                          static_cast<double>(row.other), static_cast<double>(others)};
  };
  stats::WordColumns table = both.take_rows(
      [&](const stats::WordRow& row) {
        return list.tokens > 0 && (key.significance == 1 || keyness(row).p() <= key.significance);
      },
      context);
  table.measure = [keyness](const stats::WordRow& row, std::span<double> values) {
    const stats::Keyness word = keyness(row);
    const double likelihood = word.signed_log_likelihood();
    std::ranges::copy(std::array{word.reference_count,
                                 stats::per_million(word.reference_count, word.reference_tokens),
                                 std::abs(likelihood), word.log_ratio(), word.simple_maths(),
                                 word.percent_difference(), word.p(), likelihood},
                      values.begin());
  };
  if (const std::string& name = list.columns[column].name;
      name == "log_likelihood" || name == "p") {
    list.charted = list.columns.size() - 1;
    table.sort_value = [keyness](const stats::WordRow& row) {
      return keyness(row).signed_log_likelihood();
    };
  }
  stats::set_word_rows(list, std::move(table), column, options, context);
  list.title = "Keywords";
  if (text::is_among(list.columns[list.charted].name,
                     " signed_log_likelihood log_ratio percent_diff "))
    list.sides = {"more frequent than in the reference", "less frequent"};
  list.method = fmt::format(
      "{} against {}; log-likelihood over two cells, as at UCREL; log ratio with 0.5 for no count, "
      "or 0 where that would turn its sign; simple maths with k = 1; p {}is not corrected for many "
      "tests",
      count_of(list.tokens, "token"), format_count(others),
      key.significance < 1 ? fmt::format("is at most {:g}, and ", key.significance) : "");
  return {std::move(list), index};
}

}  // namespace wordwarp
