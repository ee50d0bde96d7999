#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wordwarp::triples {

/// A variable, by its number, or else a term.
struct Slot {
  std::optional<std::size_t> variable;
  std::string term;
};

/// Subject, predicate and object.
using Pattern = std::array<Slot, 3>;

/// All its patterns, joined with one branch of each of its unions.
struct Group {
  std::vector<Pattern> patterns;
  std::vector<std::vector<Group>> unions;
};

struct Column {
  std::string name;
  /// None for COUNT(*).
  std::optional<std::size_t> variable;
  bool counts_distinct = false;
};

struct Select {
  std::vector<Column> columns;
  /// Then every column is a COUNT.
  bool counts = false;
  bool is_distinct = false;
  Group where;
  /// With no `?`. Those that stand for blank nodes start with `_:`.
  std::vector<std::string> variables;
  std::uint64_t offset = 0;
  std::uint64_t limit = UINT64_MAX;
};

/// Throws `QueryError`, which names whatever of SPARQL is not supported.
Select parse_sparql(const std::string& text);

}  // namespace wordwarp::triples
