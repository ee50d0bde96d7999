#include "triples/sparql/join.hpp"

#include <deque>
#include <numeric>
#include <optional>

#include "base/context.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::triples {
namespace {

/// A step, or else a union.
struct Task {
  Step step;
  std::vector<std::vector<const Task*>> branches;
};
using Tasks = std::vector<const Task*>;

/// A task at work on a batch.
struct Level {
  Rows rows;
  const Task* task = nullptr;
  /// Where it stood among the tasks.
  std::size_t place = 0;
  std::optional<Matches> matches;
  std::size_t branches_begun = 0;
};

/// For each batch it takes next whichever task gives the fewest rows on a sample of that batch, so
/// the order follows the data, however skewed, with no stored statistics.
class Joiner {
 public:
  Joiner(const StoreFile& store, const SolutionSink& sink, const Context& context)
      : store_(&store), sink_(&sink), context_(&context) {}

  void run(const Select& select) {
    Tasks tasks = compile(select.where);
    const std::size_t width = std::max<std::size_t>(select.variables.size(), 1);
    // A batch may be waiting at each task.
    constexpr std::size_t kAllCells = std::size_t{1} << 24;
    most_rows_ = std::clamp<std::size_t>(kAllCells / width / (all_.size() + 1), 1, 32'768);
    // Small at first, since a LIMIT may need no more.
    batch_rows_ = std::min<std::size_t>(most_rows_, 256);
    solve(tasks, {width, std::vector(width, kNoTerm)});
  }

 private:
  Tasks compile(const Group& group) {
    Tasks tasks;
    for (const Pattern& pattern : group.patterns) {
      Step step;
      for (std::size_t place = 0; place < 3; ++place) {
        const Slot& slot = pattern.at(place);
        step.variables.at(place) = slot.variable.value_or(Step::kConstant);
        if (slot.variable) continue;
        const std::optional<TermId> id = store_->find(slot.term);
        step.terms.at(place) = id.value_or(0);
        step.is_hopeless = step.is_hopeless || !id;
      }
      tasks.push_back(&all_.emplace_back(Task{step}));
    }
    for (const std::vector<Group>& branches : group.unions) {
      Task task;
      for (const Group& branch : branches) task.branches.push_back(compile(branch));
      if (branches.size() == 1) {
        tasks.insert(tasks.end(), task.branches[0].begin(), task.branches[0].end());
      } else {
        tasks.push_back(&all_.emplace_back(std::move(task)));
      }
    }
    return tasks;
  }

  [[nodiscard]] std::uint64_t sum_of_ranks(std::uint64_t own) const {
    const auto all = sync::gather_values<std::uint64_t>(*context_, {own});
    return std::reduce(all.begin(), all.end());
  }

  [[nodiscard]] std::uint64_t rows_from(const Task& task, const Rows& sample) const {
    if (task.branches.empty())
      return sum_of_ranks(Matches(*store_, task.step, sample, false, *context_).count());
    std::uint64_t rows = 0;
    for (const Tasks& branch : task.branches)
      rows += branch.empty() ? sample.size() : most_selective(branch, sample).second;
    return rows;
  }

  /// Its place, and its rows.
  [[nodiscard]] std::pair<std::size_t, std::uint64_t> most_selective(const Tasks& tasks,
                                                                     const Rows& sample) const {
    constexpr std::size_t kMostCandidates = 64;
    std::pair<std::size_t, std::uint64_t> best{0, UINT64_MAX};
    for (std::size_t i = 0; i < std::min(tasks.size(), kMostCandidates) && best.second > 0; ++i) {
      const std::uint64_t rows = rows_from(*tasks[i], sample);
      if (rows < best.second) best = {i, rows};
    }
    return best;
  }

  static Rows sample_of(const Rows& rows) {
    const std::size_t size = std::min<std::size_t>(rows.size(), 32);
    Rows sample{rows.width};
    for (std::size_t i = 0; i < size; ++i)
      std::copy_n(rows[i * rows.size() / size], rows.width, std::back_inserter(sample.cells));
    return sample;
  }

  /// Depth first, without recursion, since a query may have thousands of patterns.
  void solve(Tasks& tasks, Rows start) {
    std::deque<Level> levels;
    for (Rows rows = std::move(start);;) {
      base::throw_if_cancelled(*context_);
      if (!tasks.empty()) {
        enter(levels.emplace_back(Level{std::move(rows)}), tasks);
      } else if (!sink_->take(rows)) {
        return;
      }
      for (;; levels.pop_back()) {
        if (levels.empty()) return;
        Level& level = levels.back();
        rows = level.matches ? next_matches(*level.matches) : next_branch(level, tasks);
        if (!rows.cells.empty()) break;
        tasks.push_back(level.task);
        std::swap(tasks[level.place], tasks.back());
      }
    }
  }

  /// Takes the level's task out of `rest`.
  void enter(Level& level, Tasks& rest) const {
    if (rest.size() > 1) level.place = most_selective(rest, sample_of(level.rows)).first;
    std::swap(rest[level.place], rest.back());
    level.task = rest.back();
    rest.pop_back();
    if (!level.task->branches.empty()) return;

    const Step& step = level.task->step;
    const auto is_used_later = [&](std::size_t variable) {
      return std::ranges::any_of(rest, [&](const Task* task) {
        return std::ranges::count(task->step.variables, variable) > 0;
      });
    };
    Matches& matches = level.matches.emplace(
        *store_, step, level.rows,
        is_used_later(step.variables[2]) && !is_used_later(step.variables[0]), *context_);
    if (rest.empty() && sink_->take_count && !matches.has_repeat()) {
      sink_->take_count(sum_of_ranks(matches.count()));
      level.matches.reset();
    }
  }

  Rows next_matches(Matches& matches) {
    Rows more = matches.next(batch_rows_);
    more.cells = sync::gather_values(*context_, std::move(more.cells));
    if (!more.cells.empty()) batch_rows_ = std::min(most_rows_, 2 * batch_rows_);
    return more;
  }

  /// Puts the next branch's tasks in the place of the last one's. No rows, if there is none.
  static Rows next_branch(Level& level, Tasks& rest) {
    const std::vector<Tasks>& branches = level.task->branches;
    if (level.branches_begun > 0)
      rest.resize(rest.size() - branches[level.branches_begun - 1].size());
    if (level.branches_begun == branches.size()) return {level.rows.width};
    const Tasks& own = branches[level.branches_begun++];
    rest.insert(rest.end(), own.begin(), own.end());
    return level.rows;
  }

  const StoreFile* store_;
  const SolutionSink* sink_;
  const Context* context_;
  std::deque<Task> all_;
  std::size_t most_rows_ = 1;
  std::size_t batch_rows_ = 1;
};

}  // namespace

void join(const StoreFile& store, const Select& select, const SolutionSink& sink,
          const Context& context) {
  Joiner(store, sink, context).run(select);
}

}  // namespace wordwarp::triples
