#include <fmt/format.h>

#include <algorithm>
#include <array>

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
    std::uint32_t hash = 0;
    for (const std::uint64_t position : positions) {
      const std::uint32_t id = lexicon_->id_at(position);
      if (!lexicon_->is_listed(id)) {
        without_value_ += lexicon_->words()[id].empty() ? 1 : 0;
        return;
      }
      // With the highest byte first, the keys sort as the words do.
      for (const int shift : {24, 16, 8, 0}) key_ += static_cast<char>(id >> shift);
      hash = (hash + id) * 0x9E3779B1U;
    }
    Shard& shard = shards_[hash >> (32 - kShardBits)];
    const std::uint32_t number = shard.keys.intern(key_);
    if (number == shard.runs.size()) shard.runs.emplace_back();
    Run& run = shard.runs[number];
    ++run.seen.count;
    if (std::exchange(run.last_document, hit.number) != hit.number) ++run.seen.documents;
  }

  [[nodiscard]] std::uint64_t without_value() const { return without_value_; }

  [[nodiscard]] WordColumns rows(const ListOptions& options, const Context& context) const {
    std::uint32_t steps = 0;
    const auto key_of = [&](Place place) {
      if (++steps % 65'536 == 0) base::throw_if_cancelled(context);
      return shards_[place.shard].keys.words()[place.number];
    };
    std::vector<Place> order = common_runs(options, context);
    std::ranges::sort(order, {}, key_of);
    const auto labels = std::make_shared<base::WordList>();
    WordColumns table{labels};
    table.rows.reserve(order.size());
    for (const Place place : order) {
      const WordCount& seen = shards_[place.shard].runs[place.number].seen;
      table.rows.push_back({labels->size(), seen.count, seen.documents});
      labels->push_back(spelled(key_of(place)));
    }
    return table;
  }

 private:
  /// A table cannot be cancelled while it grows, so the runs are spread over many small ones.
  static constexpr int kShardBits = 6;

  struct Run {
    WordCount seen;
    std::uint64_t last_document = UINT64_MAX;
  };
  struct Shard {
    base::WordTable keys;
    std::vector<Run> runs;
  };
  struct Place {
    std::uint32_t shard;
    std::uint32_t number;
  };

  [[nodiscard]] std::vector<Place> common_runs(const ListOptions& options,
                                               const Context& context) const {
    std::vector<Place> places;
    for (std::uint32_t shard = 0; shard < shards_.size(); ++shard) {
      base::throw_if_cancelled(context);
      const std::vector<Run>& runs = shards_[shard].runs;
      for (std::uint32_t number = 0; number < runs.size(); ++number) {
        if (is_common_enough(runs[number].seen, options)) places.push_back({shard, number});
      }
    }
    return places;
  }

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
  std::array<Shard, std::size_t{1} << kShardBits> shards_;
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
