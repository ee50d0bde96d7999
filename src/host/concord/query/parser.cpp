#include <algorithm>
#include <array>

#include "concord/query/scanner.hpp"
#include "concord/query/syntax.hpp"

namespace wordwarp::concord {
namespace {

using Relation = Comparison::Relation;

/// One part stands for itself.
template <typename Tree>
Tree joined(typename Tree::Kind kind, std::vector<Tree> parts) {
  return parts.size() == 1 ? std::move(parts[0]) : Tree{kind, std::move(parts)};
}

Condition negated(Condition condition) {
  Condition result{Condition::Kind::kNot};
  result.parts.push_back(std::move(condition));
  return result;
}

class ConditionParser {
 public:
  /// Of a document, a value needs no quotes and may be compared by size.
  ConditionParser(Scanner& scanner, bool of_documents)
      : in_(&scanner), of_documents_(of_documents) {}

  Condition any() {
    std::vector parts{all()};
    while (in_->take("|")) parts.push_back(all());
    return joined(Condition::Kind::kAny, std::move(parts));
  }

  /// A quoted pattern and its flags.
  void pattern(Comparison& comparison) {
    comparison.pattern_offset = in_->offset();
    if (in_->sees_string()) {
      comparison.pattern = in_->take_string();
    } else if (!of_documents_ || (comparison.pattern = in_->take_name()).empty()) {
      in_->fail_at(comparison.pattern_offset, "expected a value in quotes");
    } else {
      comparison.is_literal = true;
    }
    while (in_->take("%")) {
      const std::size_t at = in_->offset();
      const std::string flags = in_->take_name();
      if (flags.empty() || flags.find_first_not_of("cdl") != std::string::npos)
        in_->fail_at(at, "the flags are %c, %d and %l");
      comparison.ignore_case |= flags.find('c') != std::string::npos;
      comparison.ignore_accents |= flags.find('d') != std::string::npos;
      comparison.is_literal |= flags.find('l') != std::string::npos;
    }
  }

  /// The attributes of a tag need no & between them.
  Condition all(bool in_tag = false) {
    std::vector parts{single()};
    while (in_->take("&") || (in_tag && !in_->sees("/") && !in_->sees(">")))
      parts.push_back(single());
    return joined(Condition::Kind::kAll, std::move(parts));
  }

 private:
  Condition single() {
    if (in_->take("!")) return negated(in_->nested([&] { return single(); }));
    if (!in_->take("(")) return comparison();
    Condition inner = in_->nested([&] { return any(); });
    in_->expect(")");
    return inner;
  }

  Condition comparison() {
    Condition condition{Condition::Kind::kComparison};
    Comparison& own = condition.comparison;
    own.field_offset = in_->offset();
    own.field = in_->take_name();
    if (own.field.empty()) {
      in_->fail(of_documents_ ? R"(expected a field, as in genre="news")"
                              : R"(expected a layer, as in [word="go"])");
    }
    const bool differs = in_->take("!=");
    if (!differs) take_relation(own);
    pattern(own);
    return differs ? negated(std::move(condition)) : condition;
  }

  void take_relation(Comparison& comparison) {
    constexpr std::array<std::pair<std::string_view, Relation>, 4> kOrders{
        {{"<=", Relation::kAtMost},
         {"<", Relation::kLess},
         {">=", Relation::kAtLeast},
         {">", Relation::kGreater}}};
    comparison.is_literal = in_->take("==");
    if (comparison.is_literal || in_->take("=")) return;
    for (const auto& [symbol, relation] : kOrders) {
      if (!of_documents_ || !in_->take(symbol)) continue;
      comparison.relation = relation;
      return;
    }
    in_->fail("expected = or !=");
  }

  Scanner* in_;
  bool of_documents_;
};

class QueryParser {
 public:
  explicit QueryParser(const QueryText& text) : in_(text) {}

  ParsedQuery parse() {
    query_.root = choice();
    while (in_.sees("within") || in_.sees("::")) {
      if (in_.take("::")) {
        query_.filter.parts.push_back(ConditionParser(in_, true).any());
      } else {
        in_.take("within");
        within();
      }
    }
    in_.take(";");
    if (!in_.at_end()) in_.fail(in_.sees(")") ? "this bracket was never opened" : kExpectedToken);
    if (query_.tests.empty()) in_.fail("the query matches no token; add []");
    return std::move(query_);
  }

 private:
  static constexpr std::string_view kExpectedToken =
      R"(expected a token, such as "go", [word="go"] or [])";

  void within() {
    if (!in_.take("<")) return query_.within.push_back(region_name());
    query_.within.push_back(inside_of_tag());
    in_.take("/");
    in_.expect(">");
  }

  Tag region_name() {
    Tag tag{.offset = in_.offset()};
    tag.name = in_.take_name();
    if (tag.name.empty()) in_.fail(R"(expected a region, such as s or <doc year="1900"/>)");
    return tag;
  }

  Tag inside_of_tag() {
    const bool is_end = in_.take("/");
    Tag tag = region_name();
    tag.is_end = is_end;
    if (!in_.sees("/") && !in_.sees(">")) tag.attributes = ConditionParser(in_, true).all(true);
    return tag;
  }

  Node edge() {
    Tag tag = inside_of_tag();
    in_.expect(">");
    if (tag.name == "s" && !tag.has_attributes()) return {Node::Kind::kSentenceEdge};
    query_.edges.push_back(std::move(tag));
    return {.kind = Node::Kind::kRegionEdge, .test = query_.edges.size() - 1};
  }

  Node choice() {
    std::vector parts{sequence()};
    while (in_.take("|")) parts.push_back(sequence());
    if (parts.size() == 1 || std::ranges::any_of(parts, [](const Node& part) {
          return part.kind != Node::Kind::kToken;
        }))
      return joined(Node::Kind::kChoice, std::move(parts));
    // A choice of tokens is one token, and theirs are the last conditions.
    Condition any{Condition::Kind::kAny};
    for (const Node& part : parts) any.parts.push_back(std::move(query_.tests[part.test]));
    query_.tests.resize(parts[0].test);
    return token(std::move(any));
  }

  Node sequence() {
    std::vector parts{repeated()};
    while (in_.sees("[") || in_.sees("(") || in_.sees("<") || in_.sees_string())
      parts.push_back(repeated());
    return joined(Node::Kind::kSequence, std::move(parts));
  }

  Node repeated() {
    Node repeat{.kind = Node::Kind::kRepeat, .parts = {single()}, .most = Node::kUnbounded};
    if (in_.take("?")) {
      repeat.most = 1;
    } else if (in_.take("+")) {
      repeat.least = 1;
    } else if (in_.take("{")) {
      take_bounds(repeat);
    } else if (!in_.take("*")) {
      return std::move(repeat.parts[0]);
    }
    return repeat;
  }

  void take_bounds(Node& repeat) {
    if (!in_.sees(",")) repeat.least = in_.take_count();
    const bool has_comma = in_.take(",");
    const std::size_t at = in_.offset();
    if (!has_comma) repeat.most = repeat.least;
    if (has_comma && !in_.sees("}")) repeat.most = in_.take_count();
    if (repeat.most < repeat.least) in_.fail_at(at, "the second number is less than the first");
    in_.expect("}");
  }

  Node single() {
    if (in_.sees_string()) {
      Condition word{.kind = Condition::Kind::kComparison, .comparison = {.field = "word"}};
      ConditionParser(in_, false).pattern(word.comparison);
      return token(std::move(word));
    }
    if (in_.take("[")) {
      Condition condition = in_.sees("]") ? Condition() : ConditionParser(in_, false).any();
      in_.expect("]");
      return token(std::move(condition));
    }
    if (in_.take("<")) return edge();
    if (!in_.take("(")) in_.fail(kExpectedToken);
    Node inner = in_.nested([&] { return choice(); });
    in_.expect(")");
    return inner;
  }

  Node token(Condition condition) {
    query_.tests.push_back(std::move(condition));
    return Node::token(query_.tests.size() - 1);
  }

  Scanner in_;
  ParsedQuery query_;
};

}  // namespace

ParsedQuery parse_query(const QueryText& query) { return QueryParser(query).parse(); }

Condition parse_filter(const QueryText& filter) {
  Scanner in(filter);
  Condition condition = ConditionParser(in, true).any();
  if (!in.at_end()) in.fail("expected & or |; a value with spaces needs quotes");
  return condition;
}

}  // namespace wordwarp::concord
