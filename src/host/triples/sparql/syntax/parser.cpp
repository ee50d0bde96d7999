#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "text/documents/lines.hpp"
#include "triples/sparql/syntax/reader.hpp"

namespace wordwarp::triples {
namespace {

/// Reads the clauses of a query. Groups and expressions have their own parsers.
class Parser {
 public:
  explicit Parser(const text::QueryText& text) : in_(text) {}

  Query parse() && {
    in_.read_prologue();
    query_.is_ask = in_.take("ASK");
    const std::size_t start = in_.peek().offset;
    const bool selects_all = !query_.is_ask && parse_select();
    in_.take("WHERE");
    query_.where = read_group(in_, 1);
    if (take_by("GROUP")) parse_each(&Parser::parse_key);
    if (in_.take("HAVING")) parse_each(&Parser::parse_condition);
    if (take_by("ORDER")) parse_each(&Parser::parse_sort_key);
    const bool has_limit = take_count("LIMIT", query_.limit);
    take_count("OFFSET", query_.offset);
    if (!has_limit) take_count("LIMIT", query_.limit);
    if (!in_.sees(Token::Kind::kEnd)) in_.unexpected("the end of the query");

    if (selects_all && query_.is_grouped())
      in_.text().fail(start, "SELECT * cannot be grouped; name the columns");
    if (selects_all) query_.columns = query_.in_patterns;
    check_new_variables();
    if (query_.is_grouped()) check_grouping();
    return std::move(query_);
  }

 private:
  struct Mention {
    Variable variable;
    std::size_t offset;
  };

  /// True for SELECT *.
  bool parse_select() {
    if (!in_.take("SELECT")) in_.unexpected("SELECT or ASK");
    query_.is_distinct = in_.take("DISTINCT") || in_.take("REDUCED");
    if (in_.take("*")) return true;
    do {
      const std::size_t offset = in_.peek().offset;
      Variable column = 0;
      if (in_.take("(")) {
        Expression expression = read_expression(in_, Aggregates::kAllowed);
        in_.expect("AS");
        column = parse_new_variable();
        in_.expect(")");
        query_.assignments.push_back({std::move(expression), column});
      } else {
        column = in_.variable(
            in_.expect(Token::Kind::kVariable, "*, a variable or (... AS ?name)").text);
        shown_.push_back({column, offset});
      }
      if (std::ranges::count(query_.columns, column) > 0)
        in_.text().fail(offset, "this column is named twice");
      query_.columns.push_back(column);
    } while (in_.sees(Token::Kind::kVariable) || in_.sees("("));
    return false;
  }

  Variable parse_new_variable() {
    const Token name = in_.expect(Token::Kind::kVariable, "a variable");
    return assigned_.emplace_back(Mention{in_.variable(name.text), name.offset}).variable;
  }

  bool take_by(std::string_view keyword) {
    if (!in_.take(keyword)) return false;
    in_.expect("BY");
    return true;
  }

  void parse_each(void (Parser::*parse_item)()) {
    do {
      (this->*parse_item)();
    } while (!in_.sees(Token::Kind::kEnd) &&
             !text::is_among(in_.word(), " HAVING ORDER LIMIT OFFSET "));
  }

  /// The variable that will hold its value.
  Variable variable_for(Expression expression, std::vector<Assignment>& assignments) {
    if (expression.kind == Expression::Kind::kVariable) return expression.variable;
    return assignments.emplace_back(Assignment{std::move(expression), in_.unnamed_variable()})
        .variable;
  }

  void parse_key() {
    const bool has_bracket = in_.take("(");
    Expression key = (has_bracket ? read_expression : read_operand)(in_, Aggregates::kRefused);
    if (has_bracket && in_.take("AS")) {
      query_.keys.push_back(parse_new_variable());
      query_.computed_keys.push_back({std::move(key), query_.keys.back()});
    } else {
      query_.keys.push_back(variable_for(std::move(key), query_.computed_keys));
    }
    if (has_bracket) in_.expect(")");
  }

  void parse_condition() { query_.having.push_back(read_operand(in_, Aggregates::kAllowed)); }

  void parse_sort_key() {
    const bool is_descending = in_.sees("DESC");
    if ((in_.take("DESC") || in_.take("ASC")) && !in_.sees("(")) in_.unexpected("(");
    Expression key = read_operand(in_, Aggregates::kAllowed);
    if (key.kind == Expression::Kind::kVariable) shown_.push_back({key.variable, key.offset});
    query_.order.push_back({variable_for(std::move(key), query_.assignments), is_descending});
  }

  bool take_count(std::string_view keyword, std::uint64_t& count) {
    if (!in_.take(keyword)) return false;
    const std::string& digits = in_.peek().text;
    const char* end = digits.data() + digits.size();
    count = UINT64_MAX;  // It stays so if the number overflows.
    if (std::from_chars(digits.data(), end, count).ptr != end) in_.unexpected("a whole number");
    in_.expect(Token::Kind::kNumber, "a whole number");
    return true;
  }

  void check_new_variables() const {
    // Grouping hides the patterns' variables, so that COUNT(?x) AS ?x is allowed.
    const std::vector<Variable>& visible = query_.is_grouped() ? query_.keys : query_.in_patterns;
    for (const auto& [variable, offset] : assigned_) {
      const auto in = [&, wanted = variable](const std::vector<Assignment>& assignments) {
        return std::ranges::count(assignments, wanted, &Assignment::variable);
      };
      const auto& others = in(query_.assignments) > 0 ? visible : query_.in_patterns;
      if (in(query_.computed_keys) > 1 || std::ranges::count(others, variable) > 0)
        in_.text().fail(offset, "this variable is in use; AS needs a new one");
    }
  }

  void check_grouping() {
    std::set<Variable> known(query_.keys.begin(), query_.keys.end());
    for (const Aggregate& aggregate : query_.aggregates) known.insert(aggregate.result);
    const auto check = [&](Variable variable, std::size_t offset) {
      if (known.contains(variable)) return;
      const bool comes_later =
          std::ranges::count(query_.assignments, variable, &Assignment::variable) > 0;
      in_.text().fail(offset, comes_later
                                  ? "this variable gets its value later; repeat its expression"
                                  : "this variable must be in GROUP BY, or within an aggregate");
    };
    const auto check_variable = [&](const Expression& part) {
      if (part.kind == Expression::Kind::kVariable) check(part.variable, part.offset);
    };
    for (Expression& condition : query_.having) condition.for_each(check_variable);
    for (Assignment& assignment : query_.assignments) {
      assignment.expression.for_each(check_variable);
      known.insert(assignment.variable);
    }
    for (const auto& [variable, offset] : shown_) check(variable, offset);
  }

  Reader in_;
  Query& query_ = in_.query;
  /// The variables that stand alone in SELECT or ORDER BY, and those that follow AS.
  std::vector<Mention> shown_;
  std::vector<Mention> assigned_;
};

}  // namespace

Query parse_sparql(const std::string& text) {
  const text::QueryText query{
      .text = text,
      .name = "the query",
      .hint =
          "we take SELECT and ASK with triple patterns, UNION, OPTIONAL, FILTER, GROUP BY, "
          "HAVING, ORDER BY, LIMIT and OFFSET"};
  return Parser(query).parse();
}

}  // namespace wordwarp::triples
