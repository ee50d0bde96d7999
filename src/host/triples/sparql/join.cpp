#include "triples/sparql/join.hpp"

#include <deque>
#include <numeric>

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

  /// Leaves `tasks` as it found them. False stops the search.
  bool solve(Tasks& tasks, const Rows& rows) {
    base::throw_if_cancelled(*context_);
    if (tasks.empty()) return sink_->take(rows);
    const std::size_t chosen = tasks.size() == 1 ? 0 : most_selective(tasks, sample_of(rows)).first;
    std::swap(tasks[chosen], tasks.back());
    const Task* task = tasks.back();
    tasks.pop_back();
    const bool goes_on =
        task->branches.empty() ? extend(task->step, tasks, rows) : branch(*task, tasks, rows);
    tasks.push_back(task);
    std::swap(tasks[chosen], tasks.back());
    return goes_on;
  }

  bool branch(const Task& task, Tasks& rest, const Rows& rows) {
    return std::ranges::all_of(task.branches, [&](const Tasks& own) {
      rest.insert(rest.end(), own.begin(), own.end());
      const bool goes_on = solve(rest, rows);
      rest.resize(rest.size() - own.size());
      return goes_on;
    });
  }

  bool extend(const Step& step, Tasks& rest, const Rows& rows) {
    const auto is_used_later = [&](std::size_t variable) {
      return std::ranges::any_of(rest, [&](const Task* task) {
        return std::ranges::count(task->step.variables, variable) > 0;
      });
    };
    Matches matches(*store_, step, rows,
                    is_used_later(step.variables[2]) && !is_used_later(step.variables[0]),
                    *context_);
    if (rest.empty() && sink_->take_count && !matches.has_repeat()) {
      sink_->take_count(sum_of_ranks(matches.count()));
      return true;
    }
    while (true) {
      Rows more = matches.next(batch_rows_);
      more.cells = sync::gather_values(*context_, std::move(more.cells));
      if (more.cells.empty()) return true;
      batch_rows_ = std::min(most_rows_, 2 * batch_rows_);
      if (!solve(rest, more)) return false;
    }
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
