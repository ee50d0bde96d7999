#include "triples/sparql/join/chooser.hpp"

#include <numeric>

#include "sync/communicator.hpp"

namespace wordwarp::triples {
namespace {

/// No more tasks than this are tried on one batch.
constexpr std::size_t kMostTried = 64;

Rows sample_of(const Rows& rows) {
  const std::size_t size = std::min<std::size_t>(rows.size(), 32);
  Rows sample{rows.width};
  for (std::size_t i = 0; i < size; ++i) sample.add(rows[i * rows.size() / size]);
  return sample;
}

bool is_ready_filter(const Task& task, const TermId* row) {
  return task.kind == Task::Kind::kFilter && !task.is_random &&
         std::ranges::all_of(task.variables, [&](Variable cell) { return row[cell] != kNoTerm; });
}

bool is_joined_step(const Task& task, const TermId* row) {
  return task.kind == Task::Kind::kStep && task.step.is_joined_to(row);
}

}  // namespace

std::vector<std::uint64_t> Chooser::counts(Matches& matches) const {
  std::vector<std::uint64_t> own = matches.counts();
  const std::size_t rows = own.size();
  std::vector<std::uint64_t> all = sync::gather_values(triples_->context(), std::move(own));
  for (std::size_t i = rows; i < all.size(); ++i) all[i % rows] += all[i];
  all.resize(rows);
  return all;
}

std::uint64_t Chooser::rows_from(const Task& task, const Rows& sample) {
  std::uint64_t rows = 0;
  for (const Tasks& branch : task.branches) {
    const std::uint64_t own = most_selective(branch, sample).second;
    rows += own == UINT64_MAX ? sample.size() : own;
  }
  if (task.kind != Task::Kind::kStep) return rows;
  const auto count = [&](const Rows& tried) {
    Matches matches(*triples_, task.step, tried);
    const std::vector<std::uint64_t> each = counts(matches);
    return std::reduce(each.begin(), each.end());
  };
  if (task.step.is_joined_to(sample[0])) return count(sample);
  const auto [size, is_new] = sizes_.emplace(&task, 0);
  if (is_new) size->second = count({sample.width, std::vector(sample.width, kNoTerm)});
  return size->second * sample.size();
}

std::pair<std::size_t, std::uint64_t> Chooser::most_selective(const Tasks& tasks,
                                                              const Rows& sample) {
  std::pair<std::size_t, std::uint64_t> best{0, UINT64_MAX};
  std::size_t tried = 0;
  for (std::size_t i = 0; i < tasks.size() && tried < kMostTried && best.second > 0; ++i) {
    const Task& task = *tasks[i];
    if (task.turn != Task::kAnyTime) continue;
    // A step that shares no bound variable has its size cached, so it does not count as a try.
    if (task.kind != Task::Kind::kStep || is_joined_step(task, sample[0])) ++tried;
    const std::uint64_t rows = rows_from(task, sample);
    if (rows < best.second || (rows == best.second && is_joined_step(task, sample[0])))
      best = {i, rows};
  }
  return best;
}

std::size_t Chooser::next_task(const Tasks& tasks, const Rows& rows) {
  std::size_t earliest = 0;
  std::size_t free_tasks = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (is_ready_filter(*tasks[i], rows[0])) return i;
    if (tasks[i]->turn < tasks[earliest]->turn) earliest = i;
    if (tasks[i]->turn == Task::kAnyTime) ++free_tasks;
  }
  return free_tasks > 1 ? most_selective(tasks, sample_of(rows)).first : earliest;
}

std::vector<Assigned> Chooser::set_aside(const Tasks& tasks, std::size_t chosen, Matches& matches,
                                         Rows& rows) {
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < tasks.size() && others.size() < kMostTried; ++i) {
    if (i != chosen && is_joined_step(*tasks[i], rows[0])) others.push_back(i);
  }
  if (others.empty()) return {};

  constexpr std::uint64_t kMany = 32;
  std::vector<std::uint64_t> fewest = counts(matches);
  std::vector<std::size_t> numbers;
  Rows heavy{rows.width};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (fewest[row] < kMany) continue;
    numbers.push_back(row);
    heavy.add(rows[row]);
  }
  if (heavy.empty()) return {};

  std::vector<std::size_t> places(rows.size(), chosen);
  for (const std::size_t place : others) {
    Matches tried(*triples_, tasks[place]->step, heavy);
    const std::vector<std::uint64_t> found = counts(tried);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (4 * found[i] >= fewest[numbers[i]]) continue;
      fewest[numbers[i]] = found[i];
      places[numbers[i]] = place;
    }
  }
  std::vector<Assigned> aside;
  rows.keep([&](std::size_t row) {
    if (places[row] == chosen) return true;
    if (fewest[row] == 0) return false;
    auto batch = std::ranges::find(aside, places[row], &Assigned::place);
    if (batch == aside.end()) batch = aside.insert(batch, {places[row], {rows.width}});
    batch->rows.add(rows[row]);
    return false;
  });
  return aside;
}

}  // namespace wordwarp::triples
