#include "triples/sparql/join/join.hpp"

#include <deque>
#include <map>
#include <memory>
#include <numeric>
#include <optional>

#include "base/context.hpp"
#include "sync/communicator.hpp"
#include "triples/sparql/join/chooser.hpp"
#include "wordwarp/cluster.hpp"

namespace wordwarp::triples {
namespace {

/// What the joiners of one query share.
struct Workshop {
  struct FilterRecord {
    bool kept_some = false;
    bool lacked_a_value = false;
  };

  Evaluator* evaluator;
  OwnTriples triples;
  Chooser chooser{triples};
  std::size_t most_rows = 1;
  /// Batches start small and grow, since a LIMIT may need only a few rows.
  std::size_t batch_rows = 1;
  std::map<const Task*, FilterRecord> filters;
};

/// Takes some rows through some tasks, depth first. Only an optional makes it recurse, since a
/// query may have thousands of patterns. The rows of one batch always have the same variables
/// bound.
class Joiner {
 public:
  Joiner(Workshop& shop, Tasks tasks, Rows start,
         std::function<void(std::uint64_t)> take_count = {})
      : shop_(&shop),
        rest_(std::move(tasks)),
        start_(std::move(start)),
        take_count_(std::move(take_count)) {}

  /// No rows means the end.
  Rows next() {
    Rows rows = std::exchange(start_, {start_.width});
    while (rows.empty() ? !levels_.empty() : !rest_.empty()) {
      base::throw_if_cancelled(shop_->triples.context());
      if (!rows.empty()) {
        const std::size_t place = shop_->chooser.next_task(rest_, rows);
        enter({place, std::move(rows)}, {}, true);
      }
      rows = produce(levels_.back());
      if (rows.empty()) leave();
    }
    return rows;
  }

 private:
  /// A task at work on a batch.
  struct Level {
    Rows rows;
    const Task* task = nullptr;
    /// Where the task stood in `rest_`.
    std::size_t place = 0;
    /// Batches that were set aside for other tasks. They take this level's place when it is done.
    std::vector<Assigned> aside;
    std::optional<Matches> matches;
    std::size_t branches_begun = 0;
    std::unique_ptr<Joiner> inner;
    std::vector<bool> is_extended;
  };

  void enter(Assigned batch, std::vector<Assigned> aside, bool may_split) {
    Level& level = levels_.emplace_back(
        Level{std::move(batch.rows), rest_[batch.place], batch.place, std::move(aside)});
    if (level.task->kind == Task::Kind::kStep) begin_step(level, may_split);
    if (level.task->kind == Task::Kind::kOptional) begin_optional(level);
    std::swap(rest_[level.place], rest_.back());
    rest_.pop_back();
  }

  void leave() {
    rest_.push_back(levels_.back().task);
    std::swap(rest_[levels_.back().place], rest_.back());
    std::vector<Assigned> aside = std::move(levels_.back().aside);
    levels_.pop_back();
    if (aside.empty()) return;
    Assigned batch = std::move(aside.back());
    aside.pop_back();
    enter(std::move(batch), std::move(aside), false);
  }

  void begin_step(Level& level, bool may_split) {
    const Step& step = level.task->step;
    const auto is_used_later = [&](Variable variable) {
      return std::ranges::any_of(rest_, [&](const Task* task) {
        return task != level.task && std::ranges::count(task->step.variables, variable) > 0;
      });
    };
    const bool prefers_objects =
        is_used_later(step.variables[2]) && !is_used_later(step.variables[0]);
    Matches& matches = level.matches.emplace(shop_->triples, step, level.rows, prefers_objects);
    if (rest_.size() == 1 && take_count_ && !matches.has_repeat()) {
      const std::vector<std::uint64_t> counts = shop_->chooser.counts(matches);
      take_count_(std::reduce(counts.begin(), counts.end()));
      level.matches.reset();
    } else if (may_split) {
      const std::size_t size = level.rows.size();
      level.aside = shop_->chooser.set_aside(rest_, level.place, matches, level.rows);
      if (level.rows.empty()) {
        level.matches.reset();
      } else if (level.rows.size() < size) {
        level.matches.emplace(shop_->triples, step, level.rows, prefers_objects);
      }
    }
  }

  void begin_optional(Level& level) {
    for (TermId row = 0; row < level.rows.size(); ++row)
      level.rows[row][level.task->variables[0]] = row;
    level.is_extended.resize(level.rows.size());
    level.inner = std::make_unique<Joiner>(*shop_, level.task->branches[0], level.rows);
  }

  /// The level's next rows, and none once it has no more.
  Rows produce(Level& level) {
    switch (level.task->kind) {
      case Task::Kind::kStep:
        return level.matches ? next_matches(*level.matches) : Rows();
      case Task::Kind::kUnion:
        return next_branch(level);
      case Task::Kind::kOptional:
        return next_optional(level);
      case Task::Kind::kFilter:
        filter(*level.task, level.rows);
        break;
      case Task::Kind::kMerge:
        merge(level.task->variables[0], level.task->variables[1], level.rows);
    }
    return std::exchange(level.rows, {});
  }

  Rows next_matches(Matches& matches) {
    Rows more = matches.next(shop_->batch_rows);
    more.cells = sync::gather_values(shop_->triples.context(), std::move(more.cells));
    if (!more.empty()) shop_->batch_rows = std::min(shop_->most_rows, 2 * shop_->batch_rows);
    return more;
  }

  /// Puts the next branch's tasks in the place of the last one's.
  Rows next_branch(Level& level) {
    const std::vector<Tasks>& branches = level.task->branches;
    if (level.branches_begun > 0)
      rest_.resize(rest_.size() - branches[level.branches_begun - 1].size());
    if (level.branches_begun == branches.size()) return {};
    const Tasks& own = branches[level.branches_begun++];
    rest_.insert(rest_.end(), own.begin(), own.end());
    return level.rows;
  }

  /// First the rows that the optional extends, and then the others.
  static Rows next_optional(Level& level) {
    Rows more = level.inner->next();
    for (std::size_t row = 0; row < more.size(); ++row)
      level.is_extended[more[row][level.task->variables[0]]] = true;
    if (!more.empty()) return more;
    level.rows.keep([&](std::size_t row) { return !level.is_extended[row]; });
    return std::exchange(level.rows, {});
  }

  void filter(const Task& task, Rows& rows) {
    if (rows.empty()) return;
    Workshop::FilterRecord& record = shop_->filters[&task];
    if (shop_->evaluator->filter(task.condition, rows)) record.lacked_a_value = true;
    if (!rows.empty()) record.kept_some = true;
  }

  static void merge(Variable outer, Variable copy, Rows& rows) {
    rows.keep([&](std::size_t row) {
      TermId* cells = rows[row];
      if (cells[outer] == kNoTerm) cells[outer] = cells[copy];
      return cells[copy] == kNoTerm || cells[copy] == cells[outer];
    });
  }

  Workshop* shop_;
  Tasks rest_;
  Rows start_;
  std::function<void(std::uint64_t)> take_count_;
  std::deque<Level> levels_;
};

void explain_empty_filters(const Workshop& shop, const Context& context) {
  const auto is_suspect = [](const auto& entry) {
    return entry.second.lacked_a_value && !entry.second.kept_some;
  };
  if (!is_first_rank(context) || std::ranges::none_of(shop.filters, is_suspect)) return;
  tell(context, Severity::kWarning,
       "a FILTER kept no row, and met an unbound variable or a value of the wrong type; STR(?x) is "
       "the text of an IRI, and xsd:decimal(?x) the number in a string");
}

}  // namespace

void join(const StoreFile& store, const Query& query, Evaluator& evaluator,
          const SolutionSink& sink, const Context& context) {
  const Plan plan(store, query);
  Workshop shop{&evaluator, {store, context}};
  // A batch may be waiting at each task.
  constexpr std::size_t kAllCells = std::size_t{1} << 24;
  shop.most_rows =
      std::clamp<std::size_t>(kAllCells / plan.width / (plan.all.size() + 1), 1, 32'768);
  shop.batch_rows = std::min<std::size_t>(shop.most_rows, 256);
  Joiner joiner(shop, plan.top, {plan.width, std::vector(plan.width, kNoTerm)}, sink.take_count);
  for (Rows rows = joiner.next(); !rows.empty(); rows = joiner.next()) {
    if (!sink.take(rows)) return;
  }
  explain_empty_filters(shop, context);
}

}  // namespace wordwarp::triples
