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

bool Matches::next_pass() {
  if (step_->is_hopeless || pass_ == (has_predicate_ ? 1 : store_->predicates().size()))
    return false;
  base::throw_if_cancelled(*context_);
  found_.assign(rows_->size(), {});
  const auto find_all = [&](std::size_t begin, std::size_t end) {
    TermId predicate = kNoTerm;
    std::size_t number = 0;
    std::optional<Pairs> pairs;
    for (std::size_t row = begin; row < end; ++row) {
      const TermId wanted = has_predicate_ ? value(1, row) : store_->predicates()[pass_];
      if (std::exchange(predicate, wanted) != wanted) {
        const std::optional<std::size_t> known = store_->number_of(wanted);
        number = known.value_or(0);
        pairs.reset();
        if (known && is_own(store_->term(wanted), *context_))
          pairs = store_->pairs(number, by_object_ ? kByObject : kBySubject);
      }
      if (!pairs) continue;
      const TermId first = value(by_object_ ? 2 : 0, row);
      const TermId second = value(by_object_ ? 0 : 2, row);
      if (row > begin && first != kNoTerm && first == value(by_object_ ? 2 : 0, row - 1) &&
          second == kNoTerm && found_[row - 1].number == number &&
          found_[row - 1].pairs.size() > 0) {
        found_[row] = found_[row - 1];
      } else {
        const std::uint64_t near = row > begin ? found_[row - 1].pairs.begin : 0;
        found_[row] = {number, first == kNoTerm ? base::Stretch{0, pairs->size()}
                                                : pairs->find(first, second, near)};
      }
    }
  };
  constexpr std::size_t kRowsPerTask = 4096;
  if (rows_->size() <= kRowsPerTask) {
    find_all(0, rows_->size());
  } else {
    base::parallel_ranges(rows_->size(), kRowsPerTask, base::thread_count(*context_), find_all);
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
