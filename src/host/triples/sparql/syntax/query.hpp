#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "triples/sparql/values/functions.hpp"

namespace wordwarp::triples {

/// A variable's number, which is also its cell in a row.
using Variable = std::size_t;

struct Expression {
  /// The kinds past `kCall` are those that may have a value although an argument has none.
  enum class Kind : std::uint8_t {
    kConstant,
    kVariable,
    kRandom,
    kNow,
    kCall,
    kOr,
    kAnd,
    kIn,
    kIf,
    kCoalesce,
    kBound,
  };

  /// Calls `visit` on this expression and on each one within it.
  void for_each(const auto& visit) {
    visit(*this);
    for (Expression& argument : arguments) argument.for_each(visit);
  }

  Kind kind = Kind::kConstant;
  std::vector<Expression> arguments;
  const Function* function = nullptr;
  Variable variable = 0;
  Value constant;
  /// For a variable, the byte of the query at which it stands.
  std::size_t offset = 0;
};

/// A variable, or else a term.
struct Slot {
  std::optional<Variable> variable;
  std::string term;
};

/// Subject, predicate and object.
using Pattern = std::array<Slot, 3>;

/// What stands between { and }.
struct Group {
  /// A pattern, unless it has groups: then it is their UNION, or one that is OPTIONAL.
  struct Part {
    Pattern pattern;
    std::vector<Group> groups;
    bool is_optional = false;
  };

  std::vector<Part> parts;
  std::vector<Expression> filters;
};

/// An expression whose value is put in a variable.
struct Assignment {
  Expression expression;
  Variable variable = 0;
};

struct Aggregate {
  enum class Kind : std::uint8_t { kCount, kSum, kAverage, kMin, kMax, kSample, kConcat };

  Kind kind = Kind::kCount;
  bool is_distinct = false;
  /// None for COUNT(*).
  std::optional<Expression> argument;
  std::string separator = " ";
  /// The variable that replaces the aggregate in the expression where it stood.
  Variable result = 0;
};

struct SortKey {
  Variable variable = 0;
  bool is_descending = false;
};

/// From `where` on, the members stand in the order in which they are applied.
struct Query {
  [[nodiscard]] bool is_grouped() const { return !keys.empty() || !aggregates.empty(); }

  bool is_ask = false;
  /// Names without their `?`. Those that the query did not name start with `_:`.
  std::vector<std::string> variables;
  /// The named variables that stand in a pattern.
  std::vector<Variable> in_patterns;
  /// Whether a blank node's label stands in two groups. It is then taken for one variable.
  bool shares_a_label = false;

  Group where;
  /// The expressions of GROUP BY.
  std::vector<Assignment> computed_keys;
  std::vector<Variable> keys;
  std::vector<Aggregate> aggregates;
  std::vector<Expression> having;
  /// The expressions of SELECT, and then those of ORDER BY.
  std::vector<Assignment> assignments;
  std::vector<SortKey> order;
  std::vector<Variable> columns;
  bool is_distinct = false;
  std::uint64_t offset = 0;
  std::uint64_t limit = UINT64_MAX;
};

/// Throws `QueryError`, which names whatever of SPARQL is not supported.
Query parse_sparql(const std::string& text);

}  // namespace wordwarp::triples
