#include "wordwarp/change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/context.hpp"
#include "base/random.hpp"
#include "meaning/resampling.hpp"
#include "stats/rate_interval.hpp"
#include "stats/stored_rows.hpp"
#include "train/effort.hpp"
#include "vectors/cosines.hpp"
#include "vectors/table.hpp"
#include "wordwarp/charts.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace meaning {
namespace {

/// The distances that one word has had.
struct Distances {
  void add(double distance) {
    ++count;
    sum += distance;
    squares += distance * distance;
  }
  [[nodiscard]] double mean() const { return sum / count; }
  /// How far from the mean 95% of such distances lie.
  [[nodiscard]] double reach(std::span<const double> t_of_count) const {
    return t_of_count[count] * std::sqrt(std::max(0.0, squares - (sum * mean())) / (count - 1));
  }

  int count = 0;
  double sum = 0;
  double squares = 0;
};

/// Scales the vectors to length one, and subtracts their mean. What all vectors have in common says
/// nothing of a word, and would make rare words look unchanged.
Vectors centred(const Vectors& vectors) {
  const auto table = std::make_shared<vectors::Table>();
  std::vector<std::size_t> ids(vectors.size());
  for (std::size_t id = 0; id < vectors.size(); ++id)
    ids[id] = table->words.intern(vectors.word(id));
  table->rows = vectors::unit_rows(vectors.table().rows, ids);
  std::vector<double> sum(vectors.dim());
  for (const std::size_t id : ids)
    std::ranges::transform(sum, table->rows.row(id), sum.begin(), std::plus());
  for (const std::size_t id : ids) {
    for (std::size_t j = 0; j < sum.size(); ++j)
      table->rows.row(id)[j] -= static_cast<float>(sum[j] / static_cast<double>(ids.size()));
  }
  return Vectors(table);
}

std::string draw_changes(const stats::ListData& list) {
  constexpr std::uint64_t kMostWords = 20;
  Chart chart{.title = "The words that changed most",
              .caption = list.method + ".",
              .x = {.title = "word"},
              .y = {.title = "cosine distance", .starts_at_zero = true},
              .series = {{"change"}, {"control"}}};
  const stats::RowBlock block = list.rows->fetch({0, std::min(list.size, kMostWords)});
  for (std::size_t row = 0; row < block.labels.size(); ++row) {
    const auto values = std::span(block.values).subspan(row * (list.columns.size() - 1));
    chart.x.categories.emplace_back(block.labels[row]);
    chart.series[0].points.push_back({static_cast<double>(row), values[0], values[1], values[2]});
    chart.series[1].points.push_back({static_cast<double>(row), values[3]});
  }
  return draw_bars(chart);
}

class Study {
 public:
  Study(const Index& before, const Index& after, const ChangeOptions& options,
        const Context& context)
      : options_(&options),
        context_(&context),
        listing_{.case_sensitive = options.case_sensitive, .layer_name = options.layer_name},
        sources_{IndexWords(before, listing_, words_, context),
                 IndexWords(after, listing_, words_, context)},
        periods_{Period(sources_[0], {before.data(), options.before_where, context}),
                 Period(sources_[1], {after.data(), options.after_where, context})},
        training_(options.training) {
    const std::vector<std::uint64_t> earlier =
        count_words(periods_[0].passages(), words_.size(), context);
    const std::vector<std::uint64_t> later =
        count_words(periods_[1].passages(), words_.size(), context);
    for (std::uint32_t id = 0; id < words_.size(); ++id) {
      if (std::min(earlier[id], later[id]) >= std::max<std::uint64_t>(options.min_count, 1))
        compared_.push_back(words_.words()[id]);
    }
    if (compared_.empty())
      throw InputError(
          fmt::format("no word reaches --min-count {} in both periods; lower it, or give more text",
                      options.min_count));
    const Effort effort =
        training::effort_for_size(std::min(periods_[0].tokens, periods_[1].tokens), training_);
    if (options.chooses_epochs) training_.epochs = effort.epochs;
    if (options.chooses_epochs && options.chooses_sample) training_.sample = effort.sample;
  }

  stats::ListData run() {
    tell_of_periods();
    std::vector<Unit> pool = periods_[0].units;
    pool.insert(pool.end(), periods_[1].units.begin(), periods_[1].units.end());
    std::vector<Distances> changes(compared_.size());
    std::vector<Distances> controls(compared_.size());
    for (int round = 0; round < options_->resamples; ++round) {
      compare(periods_[0].units, periods_[1].units, changes);
      compare(pool, pool, controls);
    }
    const std::vector<std::string> before = neighbours_in(periods_[0]);
    const std::vector<std::string> after = neighbours_in(periods_[1]);

    std::vector<double> t_of_count(2);
    while (std::ssize(t_of_count) <= options_->resamples)
      t_of_count.push_back(stats::critical_t(t_of_count.size() - 1));
    std::vector<stats::StoredRow> rows;
    for (std::size_t i = 0; i < compared_.size(); ++i) {
      const Distances& own = changes[i];
      if (std::min(own.count, controls[i].count) < std::max(2, options_->resamples / 2)) continue;
      rows.push_back(
          {printable(compared_[i]),
           {before[i], after[i]},
           {own.mean(), std::max(0.0, own.mean() - own.reach(t_of_count)),
            std::min(2.0, own.mean() + own.reach(t_of_count)),
            std::min(2.0, controls[i].mean() + controls[i].reach(t_of_count)), NAN, NAN}});
    }
    return list_of(std::move(rows));
  }

 private:
  [[nodiscard]] int runs() const { return (4 * options_->resamples) + 2; }

  void tell_of_periods() const {
    for (const auto& [name, period] :
         {std::pair("earlier", periods_.data()), std::pair("later", &periods_[1])}) {
      if (period->units.size() == period->documents) continue;
      tell(*context_, Severity::kNote,
           fmt::format("the {} period has {}, so {} of it are resampled; the intervals then speak "
                       "of this text, and not of its time",
                       name, count_of(period->documents, "document"),
                       count_of(period->units.size(), "part")));
    }
    tell(*context_, Severity::kInfo,
         fmt::format("training {} times, with --epochs {}", runs(), training_.epochs));
  }

  Vectors train_on(std::span<const Passage> passages) {
    constexpr std::uint64_t kSteps = 1000;
    Context own = *context_;
    own.on_message = [&](Severity severity, std::string_view text) {
      if (severity != Severity::kInfo && runs_ == 0) tell(*context_, severity, text);
    };
    const std::uint64_t words = (periods_[0].tokens + periods_[1].tokens) / 2 * training_.epochs;
    own.on_progress = [&](const Progress& run) {
      const std::uint64_t steps = kSteps * run.done / std::max<std::uint64_t>(run.total, 1);
      base::report_progress(
          *context_,
          {"training", "words", (words * runs_) + (words / kSteps * steps), words * runs()});
    };
    training_.seed = next_seed();
    Vectors vectors =
        train(corpus_of(passages, words_.words(), options_->min_count, own), training_, own)
            .vectors;
    ++runs_;
    return vectors;
  }

  std::uint64_t next_seed() { return base::random_bits(options_->training.seed, seeds_++); }

  void compare(std::span<const Unit> earlier, std::span<const Unit> later,
               std::vector<Distances>& distances) {
    const Vectors first = centred(train_on(resample(earlier, periods_[0].tokens, next_seed())));
    const Vectors second = centred(train_on(resample(later, periods_[1].tokens, next_seed())));
    Context once = *context_;
    if (runs_ > 2) once.on_message = {};
    const Vectors aligned = align(first, second, {}, once).vectors;
    for (std::size_t i = 0; i < compared_.size(); ++i) {
      const auto own = aligned.find(compared_[i]);
      const auto other = second.find(compared_[i]);
      if (own && other)
        distances[i].add(1 - vectors::cosine(aligned.row(*own), second.row(*other)));
    }
  }

  std::vector<std::string> neighbours_in(const Period& period) {
    const Vectors vectors = train_on(period.passages());
    std::vector<std::size_t> ids(compared_.size());
    std::ranges::transform(compared_, ids.begin(),
                           [&](std::string_view word) { return vectors.find(word).value_or(0); });
    std::vector<std::string> spelled;
    list_neighbours(
        vectors, ids, {5, training_.placement},
        [&](std::size_t /*id*/, std::span<const Neighbour> found) {
          std::string& words = spelled.emplace_back();
          for (const Neighbour& near : found)
            words += (words.empty() ? "" : " ") + printable(vectors.word(near.id));
        },
        *context_);
    return spelled;
  }

  [[nodiscard]] stats::ListData list_of(std::vector<stats::StoredRow> rows) const {
    std::ranges::sort(rows, {}, [](const stats::StoredRow& row) {
      return std::pair<double, std::string_view>(row.values[3] - row.values[0], row.label);
    });
    if (const std::size_t lost = compared_.size() - rows.size(); lost > 0)
      tell(*context_, Severity::kNote,
           fmt::format("left out {} that most resamples had too seldom", count_of(lost, "word")));
    const auto changed = std::ranges::count_if(
        rows, [](const stats::StoredRow& row) { return row.values[1] > row.values[3]; });
    stats::ListData list("word", {}, periods_[0].tokens + periods_[1].tokens);
    list.columns = {{"word"},
                    {"change"},
                    {"low"},
                    {"high"},
                    {"control"},
                    {"before", false, true},
                    {"after", false, true}};
    list.method = fmt::format(
        "{} of {} have low above control, in {} against {}; change is the mean cosine distance "
        "over {}, with the range of 95% of "
        "them; control is the top of that range with the periods shuffled",
        format_count(changed), count_of(rows.size(), "word"), count_of(periods_[0].tokens, "token"),
        format_count(periods_[1].tokens), count_of(options_->resamples, "resample"));
    list.draw = draw_changes;
    const std::size_t size = rows.size();
    list.set_rows(std::make_unique<stats::StoredRows>(std::move(rows)), size,
                  {.limit = options_->limit});
    return list;
  }

  const ChangeOptions* options_;
  const Context* context_;
  ListOptions listing_;
  base::WordTable words_;
  std::array<IndexWords, 2> sources_;
  std::array<Period, 2> periods_;
  TrainOptions training_;
  std::vector<std::string_view> compared_;
  std::uint64_t runs_ = 0;
  std::uint64_t seeds_ = 0;
};

}  // namespace
}  // namespace meaning

void declare_change(Options& options, ChangeOptions& change) {
  options.section("Comparison");
  options.text("--before-where", "FILTER", change.before_where,
               "Only some documents, such as 'year < 1900'");
  options.text("--after-where", "FILTER", change.after_where, "The same for the later period");
  options.integer("--resamples", change.resamples, 2, 1000, "Each trains four times");
  options.integer("--min-count", change.min_count, 1, UINT64_MAX, "Of a word, in each period");
  options.text("--layer", "NAME", change.layer_name, "What to compare, such as lemma [word]");
  options.integer("--limit", change.limit, 0, UINT64_MAX, "Keep the first rows");
  declare_training(options, change.training);
  Option& epochs = options.at("epochs");
  epochs.placeholder = "auto|N";
  epochs.help = "Passes over each period; auto gives a small one more than 5 [auto]";
  epochs.set = [&change, set = epochs.set](const Option::Texts& typed) {
    change.chooses_epochs = typed.front() == "auto";
    if (!change.chooses_epochs) set(typed);
  };
  Option& sample = options.at("sample");
  sample.set = [&change, set = sample.set](const Option::Texts& typed) {
    change.chooses_sample = false;
    set(typed);
  };
}

List measure_change(const Index& before, const Index& after, const ChangeOptions& options,
                    const Context& context) {
  check(options.training);
  if (options.resamples < 2) throw UsageError("--resamples must be at least 2");
  return {meaning::Study(before, after, options, context).run(), before};
}

}  // namespace wordwarp
