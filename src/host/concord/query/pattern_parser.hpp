#pragma once

#include <functional>
#include <vector>

#include "concord/query/scanner.hpp"
#include "concord/query/syntax.hpp"

namespace wordwarp::concord {

/// Reads the part of a query that says which tokens match, and adds its tests and labels to it.
class PatternParser {
 public:
  /// `take_clauses` reads clauses such as `within s`, and returns whether there were any.
  PatternParser(Scanner& scanner, ParsedQuery& query, std::function<bool()> take_clauses)
      : in_(&scanner), query_(&query), take_clauses_(std::move(take_clauses)) {}

  Node pattern();
  Tag region_name();
  /// Names the feature if another tool's syntax stands here, and else says that a token is missing.
  [[noreturn]] void fail_for_no_token();

 private:
  Node choice();
  Node sequence();
  Node table();
  [[nodiscard]] bool sees_part() const;
  /// Returns false if there is none.
  bool take_repetition(Node& repeat);
  Node repeated();
  Node labelled();
  Label add_label(const std::string& name, std::size_t offset);
  Node single();
  Node group();
  Node tag();
  Node whole_region(Tag tag);
  Condition one_token();
  Condition nearness();
  Node token(Condition condition);

  Scanner* in_;
  ParsedQuery* query_;
  std::function<bool()> take_clauses_;
  /// The offset of any clauses inside brackets. Such brackets must enclose the whole pattern.
  std::optional<std::size_t> inner_clauses_;
  /// How many tokens and tags have been read.
  std::size_t parts_ = 0;
};

}  // namespace wordwarp::concord
