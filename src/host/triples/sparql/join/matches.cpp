#include "triples/sparql/join/matches.hpp"

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::triples {

Matches::Matches(OwnTriples& triples, const Step& step, const Rows& rows, bool prefers_objects)
    : triples_(&triples),
      step_(&step),
      rows_(&rows),
      has_predicate_(value(1, 0) != kNoTerm),
      order_(value(0, 0) == kNoTerm && (value(2, 0) != kNoTerm || prefers_objects) ? kByObject
                                                                                   : kBySubject),
      uses_index_(!has_predicate_ && wanted_pair(0).first != kNoTerm &&
                  triples.prepare(order_, rows.size())) {
  if (!has_predicate_) to_do_ = uses_index_ ? rows.size() : triples.predicates().size();
  if (step.is_hopeless) to_do_ = 0;
}

bool Matches::has_repeat() const {
  const auto& variables = step_->variables;
  for (std::size_t place = 0; place < 2; ++place) {
    if (value(place, 0) == kNoTerm && std::ranges::count(variables, variables.at(place)) > 1)
      return true;
  }
  return false;
}

void Matches::find_run(std::size_t number, std::size_t begin, std::size_t end) {
  const Pairs pairs = triples_->store().pairs(number, order_);
  std::pair last{kNoTerm, kNoTerm};
  base::Stretch range{0, pairs.size()};
  for (std::size_t row = begin; row < end; ++row) {
    const std::pair ids = wanted_pair(row);
    if (std::exchange(last, ids) != ids) range = pairs.find(ids.first, ids.second, range.begin);
    found_[row] = {static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(number), range};
  }
}

void Matches::find_rows(std::size_t begin, std::size_t end) {
  if (!has_predicate_) return find_run(triples_->predicates()[done_], begin, end);
  const StoreFile& store = triples_->store();
  for (std::size_t next = begin; begin < end; begin = next) {
    const TermId predicate = value(1, begin);
    while (next < end && value(1, next) == predicate) ++next;
    const std::optional<std::size_t> number = store.number_of(predicate);
    if (number && is_own(store.term(predicate), triples_->context()))
      find_run(*number, begin, next);
  }
}

void Matches::find_in_all_rows() {
  constexpr std::size_t kRowsPerTask = 4096;
  found_.resize(rows_->size());
  if (rows_->size() <= kRowsPerTask) {
    find_rows(0, rows_->size());
  } else {
    base::parallel_ranges(rows_->size(), kRowsPerTask, thread_count(triples_->context()),
                          [this](std::size_t begin, std::size_t end) { find_rows(begin, end); });
  }
  ++done_;
}

void Matches::find_by_index() {
  constexpr std::size_t kEnough = 32'768;
  for (; done_ < to_do_ && found_.size() < kEnough; ++done_) {
    const auto [first, second] = wanted_pair(done_);
    for (const std::uint32_t number : triples_->predicates_of(first, order_)) {
      found_.push_back({static_cast<std::uint32_t>(done_), number,
                        triples_->store().pairs(number, order_).find(first, second)});
    }
  }
}

bool Matches::next_pass() {
  if (done_ == to_do_) return false;
  base::throw_if_cancelled(triples_->context());
  found_.clear();
  next_found_ = 0;
  uses_index_ ? find_by_index() : find_in_all_rows();
  return true;
}

std::vector<std::uint64_t> Matches::counts() {
  std::vector<std::uint64_t> counts(rows_->size());
  std::size_t passes = 0;
  for (; next_pass(); ++passes) {
    for (const Found& found : found_) counts[found.row] += found.pairs.size();
  }
  // After a single pass, `next` can use `found_` as it stands. After several it must start again.
  if (passes > 1) {
    found_.clear();
    done_ = 0;
  }
  return counts;
}

void Matches::append(Found& found, std::size_t most, Rows& out) const {
  const Pairs pairs = triples_->store().pairs(found.number, order_);
  const TermId predicate = triples_->store().predicates()[found.number];
  base::Stretch& left = found.pairs;
  const std::uint64_t end = std::min<std::uint64_t>(left.end, left.begin + most);
  std::size_t size = out.cells.size();
  out.cells.resize(size + ((end - left.begin) * out.width));
  for (; left.begin < end; ++left.begin) {
    TermId* cells = &out.cells[size];
    std::copy_n((*rows_)[found.row], out.width, cells);
    std::array triple{pairs.first(left.begin), predicate, pairs.second(left.begin)};
    if (order_ == kByObject) std::swap(triple[0], triple[2]);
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
  for (std::size_t size = 0; size < most;) {
    if (next_found_ == found_.size()) {
      if (!next_pass()) break;
    } else if (found_[next_found_].pairs.size() == 0) {
      ++next_found_;
    } else {
      append(found_[next_found_], most - size, out);
      size = out.size();
    }
  }
  return out;
}

}  // namespace wordwarp::triples
