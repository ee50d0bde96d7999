#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/context.hpp"
#include "concord/query/explain.hpp"
#include "concord/resident/search_job.hpp"
#include "stats/card_lists.hpp"
#include "stats/labelled_hits.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

/// Counts runs of words, of any length.
class Tally {
 public:
  explicit Tally(const Lexicon& lexicon) : lexicon_(&lexicon) {}

  /// Hits must come in the order of their documents.
  void add(std::span<const std::uint64_t> positions, const concord::Document& hit) {
    key_.clear();
    for (const std::uint64_t position : positions) {
      const std::uint32_t id = lexicon_->id_at(position);
      if (!lexicon_->is_listed(id)) {
        without_value_ += lexicon_->words()[id].empty() ? 1 : 0;
        return;
      }
      // With the highest byte first, the keys sort as the words do.
      for (const int shift : {24, 16, 8, 0}) key_ += static_cast<char>(id >> shift);
    }
    const std::uint32_t number = keys_.intern(key_);
    if (number == counts_.size()) {
      counts_.emplace_back();
      last_documents_.push_back(UINT64_MAX);
    }
    ++counts_[number].count;
    if (std::exchange(last_documents_[number], hit.number) != hit.number)
      ++counts_[number].documents;
  }

  [[nodiscard]] std::uint64_t without_value() const { return without_value_; }

  [[nodiscard]] WordColumns rows(const ListOptions& options, const Context& context) const {
    std::uint32_t steps = 0;
    const auto key_of = [&](std::uint32_t number) {
      if (++steps % 65'536 == 0) base::throw_if_cancelled(context);
      return keys_.words()[number];
    };
    std::vector<std::uint32_t> order(counts_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::uint32_t i) { return !is_common_enough(counts_[i], options); });
    std::ranges::sort(order, {}, key_of);
    const auto labels = std::make_shared<base::WordList>();
    WordColumns table{labels};
    for (const std::uint32_t number : order) {
      table.rows.push_back({labels->size(), counts_[number].count, counts_[number].documents});
      labels->push_back(spelled(key_of(number)));
    }
    return table;
  }

 private:
  [[nodiscard]] std::string spelled(std::string_view key) const {
    std::string words;
    for (; !key.empty(); key.remove_prefix(4)) {
      std::uint32_t id = 0;
      for (const char byte : key.substr(0, 4)) id = (id << 8) | static_cast<unsigned char>(byte);
      words.append(words.empty() ? "" : " ").append(lexicon_->words()[id]);
    }
    return words;
  }

  const Lexicon* lexicon_;
  base::WordTable keys_;
  std::vector<WordCount> counts_;
  std::vector<std::uint64_t> last_documents_;
  std::uint64_t without_value_ = 0;
  std::string key_;
};

}  // namespace
}  // namespace stats

List List::matches(const Index& index, const Query& query, const std::vector<std::string>& labels,
                   const ListOptions& options, const Context& context) {
  const concord::Plan plan = stats::plan_for(index.data(), query, options, context);
  const std::vector<concord::Label> counted = stats::labels_named(labels, plan);
  stats::ListData list("word", {}, plan.documents(context).tokens());
  const std::size_t column = list.sort_column(options, "count");
  const auto lexicon = stats::Lexicon::of(index.data(), options, context);
  const concord::Hits hits =
      concord::find_all_hits(plan, stats::hardware_of(options), context, list.execution);
  if (hits.size() == 0) concord::explain_no_hits(index.data(), query, context);

  stats::Tally tally(*lexicon);
  const std::uint64_t unset = stats::for_each_labelled(hits, plan, counted, context,
                                                       std::bind_front(&stats::Tally::add, &tally));
  for (const auto& [count, what] : {std::pair(unset, "no token for the label"),
                                    std::pair(tally.without_value(), "no value on this layer")}) {
    if (count > 0)
      tell(context, Severity::kNote,
           fmt::format("left out {} with {}", count_of(count, "hit"), what));
  }
  stats::set_word_rows(list, tally.rows(options, context), column, options, context);
  list.title = "Matches of " + stats::name_of(query);
  const std::string part =
      labels.empty() ? "the target" : fmt::format("the label {}", fmt::join(labels, " and "));
  list.method = fmt::format("{}{} in {}", counted.empty() ? "" : part + " of ",
                            count_of(hits.size(), "hit"), count_of(list.tokens, "token"));
  return {std::move(list), index};
}

}  // namespace wordwarp
