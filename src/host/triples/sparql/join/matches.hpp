#pragma once

#include <array>
#include <vector>

#include "triples/sparql/join/own_triples.hpp"
#include "triples/sparql/rows.hpp"

namespace wordwarp::triples {

/// A pattern with its terms looked up.
struct Step {
  static constexpr std::size_t kConstant = SIZE_MAX;

  /// Whether the row has a term for any of its variables.
  [[nodiscard]] bool is_joined_to(const TermId* row) const {
    return std::ranges::any_of(variables, [&](std::size_t variable) {
      return variable != kConstant && row[variable] != kNoTerm;
    });
  }

  std::array<std::size_t, 3> variables{kConstant, kConstant, kConstant};
  std::array<TermId, 3> terms{};
  /// Whether the store lacks one of the pattern's terms, so that nothing can match.
  bool is_hopeless = false;
};

/// Goes through the triples of this rank's predicates that fit a step, for rows that all have the
/// same variables bound.
class Matches {
 public:
  /// With `prefers_objects`, a whole predicate comes in the order of its objects.
  Matches(OwnTriples& triples, const Step& step, const Rows& rows, bool prefers_objects = false);

  /// The rows with the step's variables filled in, `most` at a time. None means the end.
  Rows next(std::size_t most);
  /// How many rows each row will give, or too many if `has_repeat`. Call it before `next`, if at
  /// all.
  std::vector<std::uint64_t> counts();
  /// Whether the step has an unbound variable twice.
  [[nodiscard]] bool has_repeat() const;

 private:
  /// Some pairs of one predicate that fit one row.
  struct Found {
    std::uint32_t row;
    std::uint32_t number;
    base::Stretch pairs;
  };

  [[nodiscard]] TermId value(std::size_t place, std::size_t row) const {
    const std::size_t variable = step_->variables.at(place);
    return variable == Step::kConstant ? step_->terms.at(place) : (*rows_)[row][variable];
  }
  [[nodiscard]] std::pair<TermId, TermId> wanted_pair(std::size_t row) const {
    return {value(order_ == kByObject ? 2 : 0, row), value(order_ == kByObject ? 0 : 2, row)};
  }
  /// Fills `found_` anew, and returns false when no pass is left. With a bound predicate, one pass
  /// does all rows. Otherwise a pass does some rows by the index, or all rows for one predicate.
  bool next_pass();
  void find_by_index();
  void find_in_all_rows();
  void find_rows(std::size_t begin, std::size_t end);
  void find_run(std::size_t number, std::size_t begin, std::size_t end);
  void append(Found& found, std::size_t most, Rows& out) const;

  OwnTriples* triples_;
  const Step* step_;
  const Rows* rows_;
  bool has_predicate_;
  Section order_;
  bool uses_index_;
  /// How far the passes have come, in rows with the index and otherwise in predicates.
  std::size_t done_ = 0;
  std::size_t to_do_ = 1;
  std::vector<Found> found_;
  std::size_t next_found_ = 0;
};

}  // namespace wordwarp::triples
