#include <fmt/core.h>

#include <algorithm>

#include "text/documents/lines.hpp"
#include "triples/sparql/syntax/reader.hpp"
#include "triples/terms.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::triples {
namespace {

/// In the order of `Aggregate::Kind`.
constexpr std::array<std::string_view, 7> kAggregates{"COUNT", "SUM",    "AVG",         "MIN",
                                                      "MAX",   "SAMPLE", "GROUP_CONCAT"};

/// A built-in that is written as a call but is no `Function`, since it needs more than argument
/// values.
struct Form {
  std::string_view name;
  Expression::Kind kind;
  std::size_t least_arguments;
  std::size_t most_arguments;
};
constexpr auto kForms = std::to_array<Form>({{"BOUND", Expression::Kind::kBound, 1, 1},
                                             {"IF", Expression::Kind::kIf, 3, 3},
                                             {"COALESCE", Expression::Kind::kCoalesce, 0, SIZE_MAX},
                                             {"RAND", Expression::Kind::kRandom, 0, 0},
                                             {"NOW", Expression::Kind::kNow, 0, 0}});

Expression constant(Value value) { return {.constant = std::move(value)}; }

Expression call(std::string_view name, auto... arguments) {
  Expression result{.kind = Expression::Kind::kCall, .function = find_function(name)};
  (result.arguments.push_back(std::move(arguments)), ...);
  return result;
}

/// Each function is one level of precedence, from the loosest to the tightest.
class ExpressionParser {
 public:
  ExpressionParser(Reader& reader, Aggregates aggregates) : in_(&reader), aggregates_(aggregates) {}

  Expression any() {
    in_->check_depth(++depth_);
    Expression result = list(Expression::Kind::kOr, "||", &ExpressionParser::all);
    --depth_;
    return result;
  }

  Expression operand() {
    const std::size_t offset = in_->peek().offset;
    if (in_->sees(Token::Kind::kVariable))
      return {.kind = Expression::Kind::kVariable,
              .variable = in_->variable(in_->take().text),
              .offset = offset};
    if (in_->sees_iri()) return iri_or_cast();
    if (in_->sees(Token::Kind::kKeyword)) return named_call();
    in_->expect("(");
    Expression inner = any();
    in_->expect(")");
    return inner;
  }

 private:
  Expression all() { return list(Expression::Kind::kAnd, "&&", &ExpressionParser::comparison); }

  Expression list(Expression::Kind kind, std::string_view symbol,
                  Expression (ExpressionParser::*item)()) {
    Expression result{kind};
    do {
      result.arguments.push_back((this->*item)());
    } while (in_->take(symbol));
    return result.arguments.size() == 1 ? std::move(result.arguments[0]) : std::move(result);
  }

  Expression comparison() {
    Expression left = sum();
    if (const std::string symbol = in_->word(); text::is_among(symbol, " = != < > <= >= ")) {
      in_->take();
      return call(symbol, std::move(left), sum());
    }
    const bool is_negated = in_->take("NOT");
    if (!is_negated && !in_->sees("IN")) return left;
    in_->expect("IN");
    Expression result{Expression::Kind::kIn, arguments()};
    result.arguments.insert(result.arguments.begin(), std::move(left));
    return is_negated ? call("!", std::move(result)) : result;
  }

  Expression sum() {
    const std::size_t depth = depth_;
    Expression left = product();
    // In `?a -1` the sign has been read as part of the number.
    while (in_->sees("+") || in_->sees("-") ||
           (in_->sees(Token::Kind::kNumber) && in_->peek().text.find_first_of("+-") == 0)) {
      in_->check_depth(++depth_);
      const std::string symbol = in_->sees(Token::Kind::kNumber) ? "+" : in_->take().text;
      left = call(symbol, std::move(left), product());
    }
    depth_ = depth;
    return left;
  }

  Expression product() {
    const std::size_t depth = depth_;
    Expression left = unary();
    while (in_->sees("*") || in_->sees("/")) {
      in_->check_depth(++depth_);
      const std::string symbol = in_->take().text;
      left = call(symbol, std::move(left), unary());
    }
    depth_ = depth;
    return left;
  }

  Expression unary() {
    if (in_->take("!")) return call("!", primary());
    if (in_->take("+")) return call("*", primary(), constant(Value::number(1)));
    if (in_->take("-")) return call("*", primary(), constant(Value::number(-1)));
    return primary();
  }

  Expression primary() {
    const bool is_call =
        in_->sees(Token::Kind::kKeyword) && !in_->sees("TRUE") && !in_->sees("FALSE");
    if (is_call || in_->sees(Token::Kind::kVariable) || in_->sees("(") || in_->sees_iri())
      return operand();
    return constant(Value::of(in_->read_term("an expression")));
  }

  std::vector<Expression> arguments() {
    std::vector<Expression> found;
    in_->expect("(");
    if (in_->take(")")) return found;
    do {
      found.push_back(any());
    } while (in_->take(","));
    in_->expect(")");
    return found;
  }

  std::vector<Expression> arguments_for(const auto& function) {
    const std::size_t offset = in_->peek().offset;
    std::vector<Expression> found = arguments();
    const std::size_t least = function.least_arguments;
    const std::size_t most = function.most_arguments;
    if (found.size() < least || found.size() > most) {
      in_->text().fail(offset, fmt::format("{} takes {}{}", function.name,
                                           least < most ? fmt::format("{} or ", least) : "",
                                           count_of(most, "argument")));
    }
    return found;
  }

  Expression iri_or_cast() {
    const std::string iri = in_->read_iri();
    if (!in_->sees("(")) return constant(Value::iri(iri));
    const Function* function =
        iri.starts_with(kXsd) ? find_function("xsd:" + iri.substr(kXsd.size())) : nullptr;
    if (function == nullptr) in_->refuse(fmt::format("the function <{}>", printable(iri)));
    return {Expression::Kind::kCall, arguments_for(*function), function};
  }

  Expression named_call() {
    const std::string name = in_->word();
    if (name == "NOT") in_->refuse("NOT EXISTS");
    if (const auto* found = std::ranges::find(kAggregates, name); found != kAggregates.end())
      return aggregate(static_cast<Aggregate::Kind>(found - kAggregates.begin()));
    const Form* form = std::ranges::find(kForms, name, &Form::name);
    const Function* function = find_function(name);
    if (function == nullptr && form == kForms.end()) in_->unexpected("an expression");
    const std::size_t offset = in_->take().offset;
    Expression result = function != nullptr ? Expression{Expression::Kind::kCall,
                                                         arguments_for(*function), function}
                                            : Expression{form->kind, arguments_for(*form)};
    if (result.kind == Expression::Kind::kBound &&
        result.arguments[0].kind != Expression::Kind::kVariable)
      in_->text().fail(offset, "BOUND takes a variable");
    if (name == "IRI" || name == "URI")
      result.arguments.push_back(constant(Value::string(in_->base())));
    return result;
  }

  Expression aggregate(Aggregate::Kind kind) {
    const std::size_t offset = in_->take().offset;
    if (std::exchange(aggregates_, Aggregates::kRefused) == Aggregates::kRefused) {
      in_->text().fail(
          offset, "an aggregate may stand only in SELECT, HAVING or ORDER BY, and not in another");
    }
    in_->expect("(");
    Aggregate found{kind, in_->take("DISTINCT")};
    if (kind != Aggregate::Kind::kCount || !in_->take("*")) found.argument = any();
    if (kind == Aggregate::Kind::kConcat && in_->take(";")) {
      in_->expect("SEPARATOR");
      in_->expect("=");
      found.separator = in_->expect(Token::Kind::kString, "a string").text;
    }
    in_->expect(")");
    aggregates_ = Aggregates::kAllowed;
    found.result = in_->unnamed_variable();
    in_->query.aggregates.push_back(found);
    return {.kind = Expression::Kind::kVariable, .variable = found.result, .offset = offset};
  }

  Reader* in_;
  Aggregates aggregates_;
  std::size_t depth_ = 0;
};

}  // namespace

Expression read_expression(Reader& reader, Aggregates aggregates) {
  return ExpressionParser(reader, aggregates).any();
}

Expression read_operand(Reader& reader, Aggregates aggregates) {
  return ExpressionParser(reader, aggregates).operand();
}

}  // namespace wordwarp::triples
