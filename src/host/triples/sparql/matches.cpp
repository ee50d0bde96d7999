#include "triples/sparql/matches.hpp"

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::triples {

Matches::Matches(const StoreFile& store, const Step& step, const Rows& rows, bool prefers_objects,
                 const Context& context)
    : store_(&store),
      step_(&step),
      rows_(&rows),
      context_(&context),
      has_predicate_(value(1, 0) != kNoTerm),
      by_object_(value(0, 0) == kNoTerm && (value(2, 0) != kNoTerm || prefers_objects)) {}

bool Matches::has_repeat() const {
  const auto& variables = step_->variables;
  for (std::size_t place = 0; place < 2; ++place) {
    if (value(place, 0) == kNoTerm && std::ranges::count(variables, variables.at(place)) > 1)
      return true;
  }
  return false;
}

void Matches::find_run(TermId predicate, std::size_t begin, std::size_t end) {
  const std::optional<std::size_t> number = store_->number_of(predicate);
  if (!number || !is_own(store_->term(predicate), *context_)) return;
  const Pairs pairs = store_->pairs(*number, by_object_ ? kByObject : kBySubject);
  std::pair last{kNoTerm, kNoTerm};
  base::Stretch range{0, pairs.size()};
  for (std::size_t row = begin; row < end; ++row) {
    const std::pair ids{value(by_object_ ? 2 : 0, row), value(by_object_ ? 0 : 2, row)};
    if (std::exchange(last, ids) != ids) range = pairs.find(ids.first, ids.second, range.begin);
    found_[row] = {*number, range};
  }
}

void Matches::find_all(std::size_t begin, std::size_t end) {
  if (!has_predicate_) return find_run(store_->predicates()[pass_], begin, end);
  for (std::size_t next = begin; begin < end; begin = next) {
    while (next < end && value(1, next) == value(1, begin)) ++next;
    find_run(value(1, begin), begin, next);
  }
}

bool Matches::next_pass() {
  if (step_->is_hopeless || pass_ == (has_predicate_ ? 1 : store_->predicates().size()))
    return false;
  base::throw_if_cancelled(*context_);
  found_.assign(rows_->size(), {});
  constexpr std::size_t kRowsPerTask = 4096;
  if (rows_->size() <= kRowsPerTask) {
    find_all(0, rows_->size());
  } else {
    base::parallel_ranges(rows_->size(), kRowsPerTask, thread_count(*context_),
                          [this](std::size_t begin, std::size_t end) { find_all(begin, end); });
  }
  ++pass_;
  row_ = 0;
  return true;
}

std::uint64_t Matches::count() {
  std::uint64_t total = 0;
  while (next_pass()) {
    for (const Found& found : found_) total += found.pairs.size();
  }
  return total;
}

void Matches::append(std::size_t row, std::size_t most, Rows& out) {
  auto& [number, left] = found_[row];
  const Pairs pairs = store_->pairs(number, by_object_ ? kByObject : kBySubject);
  const std::uint64_t end = std::min<std::uint64_t>(left.end, left.begin + most);
  std::size_t size = out.cells.size();
  out.cells.resize(size + ((end - left.begin) * out.width));
  for (; left.begin < end; ++left.begin) {
    TermId* cells = &out.cells[size];
    std::copy_n((*rows_)[row], out.width, cells);
    std::array triple{pairs.first(left.begin), store_->predicates()[number],
                      pairs.second(left.begin)};
    if (by_object_) std::swap(triple[0], triple[2]);
    bool fits = true;
    for (std::size_t place = 0; place < 3; ++place) {
      if (step_->variables[place] == Step::kConstant) continue;
      TermId& cell = cells[step_->variables[place]];
      fits = fits && (cell == kNoTerm || cell == triple[place]);
      cell = triple[place];
    }
    size += fits ? out.width : 0;
  }
  out.cells.resize(size);
}

Rows Matches::next(std::size_t most) {
  Rows out{rows_->width};
  for (std::size_t size = 0; size < most && (row_ < found_.size() || next_pass());) {
    if (found_[row_].pairs.size() == 0) {
      ++row_;
      continue;
    }
    append(row_, most - size, out);
    size = out.size();
  }
  return out;
}

}  // namespace wordwarp::triples
