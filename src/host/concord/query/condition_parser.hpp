#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "concord/query/scanner.hpp"
#include "concord/query/syntax.hpp"

namespace wordwarp::concord {

/// Reads what stands in a token's brackets, in a tag, in a filter or after `::`.
class ConditionParser {
 public:
  /// For a filter or a tag, which know no labels, and whose values need no quotes.
  explicit ConditionParser(Scanner& scanner) : in_(&scanner) {}
  /// For a token, or for a constraint on the whole match.
  ConditionParser(Scanner& scanner, ParsedQuery& query, bool of_token)
      : in_(&scanner), query_(&query), of_token_(of_token) {}

  Condition implication();
  /// The attributes of a tag need no & between them.
  Condition all(bool in_tag = false);
  /// Reads what follows a field's name: a relation and a value.
  Condition compare(Comparison comparison);
  /// Reads a quoted pattern and its flags.
  void pattern(Comparison& comparison);

 private:
  Condition any();
  Condition single();
  Condition region_edge(bool is_start);
  Condition relate(const Term& left, Comparison comparison, bool differs);
  /// Returns whether the relation is negated.
  bool take_relation(Comparison& comparison);
  void take_flags(Comparison& comparison);

  Term term();
  Term call(const std::string& function, std::size_t offset);
  [[nodiscard]] bool sees_term() const;
  [[nodiscard]] std::optional<Label> label_named(std::string_view name) const;

  Scanner* in_;
  ParsedQuery* query_ = nullptr;
  bool of_token_ = false;
};

}  // namespace wordwarp::concord
