#pragma once

#include <span>
#include <string_view>

#include "base/word_table.hpp"
#include "triples/sparql/rows.hpp"
#include "triples/sparql/syntax/query.hpp"

namespace wordwarp::triples {

/// Works out expressions over rows. The terms that it computes get ids past those of the store, so
/// the ids in one column are equal just when the terms are. All ranks get the same results.
class Evaluator {
 public:
  /// Collective.
  Evaluator(const StoreFile& store, const Context& context);

  /// Empty for `kNoTerm`.
  [[nodiscard]] std::string_view term(TermId id) const;
  [[nodiscard]] Value value(TermId id) const {
    return id == kNoTerm ? Value() : Value::of(term(id));
  }
  TermId id_of(const Value& value);
  /// Call this only when no row holds a computed term any longer.
  void forget_computed() { computed_ = {}; }

  Value evaluate(const Expression& expression, const TermId* row);
  TermId evaluate_to_id(const Expression& expression, const TermId* row);
  void assign(std::span<const Assignment> assignments, Rows& rows);

  /// Keeps the rows for which the condition is true. Returns whether it was an error for any row.
  bool filter(const Expression& condition, Rows& rows);

 private:
  /// `draws` counts the random numbers that the row has taken.
  struct Place {
    const TermId* row;
    std::uint64_t key;
    std::uint64_t draws = 0;
  };

  [[nodiscard]] Value evaluate(const Expression& expression, Place& place) const;
  [[nodiscard]] Value call(const Expression& expression, Place& place) const;
  [[nodiscard]] Value any_is(bool wanted, const Expression& expression, Place& place) const;
  [[nodiscard]] Place place_of(const TermId* row, std::uint64_t turn) const;

  const StoreFile* store_;
  const Context* context_;
  base::WordTable computed_;
  /// When the query began, in nanoseconds since 1970.
  std::uint64_t began_;
  /// How many rows have been evaluated.
  std::uint64_t turns_ = 0;
};

}  // namespace wordwarp::triples
