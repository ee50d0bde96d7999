#pragma once

#include <array>
#include <vector>

#include "triples/store_file.hpp"

namespace wordwarp::triples {

/// Solutions, one after another. Each has a term or `kNoTerm` for every variable.
struct Rows {
  std::size_t width = 1;
  std::vector<TermId> cells;

  [[nodiscard]] std::size_t size() const { return cells.size() / width; }
  [[nodiscard]] const TermId* operator[](std::size_t row) const { return &cells[row * width]; }
};

/// A pattern with its terms looked up.
struct Step {
  static constexpr std::size_t kConstant = SIZE_MAX;

  std::array<std::size_t, 3> variables{kConstant, kConstant, kConstant};
  std::array<TermId, 3> terms{};
  /// The store lacks one of its terms.
  bool is_hopeless = false;
};

/// Goes through the triples of this rank's predicates that fit a step, for rows that all have the
/// same variables bound.
class Matches {
 public:
  /// With `prefers_objects`, a whole predicate comes in the order of its objects.
  Matches(const StoreFile& store, const Step& step, const Rows& rows, bool prefers_objects,
          const Context& context);

  /// The rows with the step's variables filled in, `most` at a time. None means the end.
  Rows next(std::size_t most);
  /// In place of `next`. It is too high if the step has an unbound variable twice.
  std::uint64_t count();
  [[nodiscard]] bool has_repeat() const;

 private:
  [[nodiscard]] TermId value(std::size_t place, std::size_t row) const {
    const std::size_t variable = step_->variables.at(place);
    return variable == Step::kConstant ? step_->terms.at(place) : (*rows_)[row][variable];
  }
  /// Finds every row's pairs in the next predicate or, if the predicate is bound, in its own.
  bool next_pass();
  void find_all(std::size_t begin, std::size_t end);
  void find_run(TermId predicate, std::size_t begin, std::size_t end);
  void append(std::size_t row, std::size_t most, Rows& out);

  struct Found {
    std::size_t number;
    base::Stretch pairs;
  };

  const StoreFile* store_;
  const Step* step_;
  const Rows* rows_;
  const Context* context_;
  bool has_predicate_;
  bool by_object_;
  std::size_t pass_ = 0;
  std::vector<Found> found_;
  std::size_t row_ = 0;
};

}  // namespace wordwarp::triples
