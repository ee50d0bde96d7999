#include "concord/query/condition_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

namespace wordwarp::concord {
namespace {

using Relation = Comparison::Relation;

/// As in CQP, a label that has no token neither equals nor differs.
Condition opposite(Condition condition) {
  std::vector<Term> terms = condition.terms;
  if (const auto label = condition.comparison.label) terms.push_back({.label = *label});
  std::vector<Condition> parts;
  for (const Term& term : terms) {
    for (const Label label : {term.label, term.other}) {
      if (label >= 0)
        parts.push_back({.kind = Condition::Kind::kIsSet, .terms = {{.label = label}}});
    }
  }
  parts.push_back(negated(std::move(condition)));
  return joined(Condition::Kind::kAll, std::move(parts));
}

}  // namespace

Condition ConditionParser::implication() {
  Condition premise = any();
  if (!in_->take("->")) return premise;
  return {Condition::Kind::kAny,
          {negated(std::move(premise)), in_->nested([&] { return implication(); })}};
}

Condition ConditionParser::any() {
  std::vector parts{all()};
  while (in_->take("|")) parts.push_back(all());
  return joined(Condition::Kind::kAny, std::move(parts));
}

Condition ConditionParser::all(bool in_tag) {
  std::vector parts{single()};
  while (in_->take("&") || (in_tag && !in_->sees("/") && !in_->sees(">")))
    parts.push_back(single());
  return joined(Condition::Kind::kAll, std::move(parts));
}

Condition ConditionParser::single() {
  if (in_->take("!")) return negated(in_->nested([&] { return single(); }));
  if (in_->take("(")) {
    Condition inner = in_->nested([&] { return implication(); });
    in_->expect(")");
    return inner;
  }
  const std::size_t offset = in_->offset();
  const std::string name = in_->next_name();
  if (name.empty()) {
    if (in_->sees("#")) in_->refuse(offset, "a position after # is", "write [_ = 100]");
    in_->fail(of_token_ ? R"(expected a layer, as in [word="go"])"
                        : R"(expected a field, as in genre="news")");
  }
  if (query_ == nullptr) return compare({.field = in_->take_name(), .field_offset = offset});
  if (in_->take_keyword("lbound") || in_->take_keyword("rbound"))
    return region_edge(name == "lbound");

  const Term left = term();
  Comparison comparison{.field = left.field, .field_offset = offset};
  if (left.kind == Term::Kind::kValue) {
    if (left.field != name) comparison.label = left.label;
    return compare(std::move(comparison));
  }
  if (left.kind == Term::Kind::kPosition &&
      std::ranges::none_of(std::array{"=", "!=", "<", ">"}, [&](auto op) { return in_->sees(op); }))
    return {.kind = Condition::Kind::kIsSet, .terms = {left}};
  const bool differs = take_relation(comparison);
  return relate(left, std::move(comparison), differs);
}

Condition ConditionParser::region_edge(bool is_start) {
  if (!of_token_) in_->fail("lbound and rbound belong inside a token's brackets");
  in_->expect("(");
  const std::size_t offset = in_->offset();
  query_->regions.push_back({in_->take_name(), offset});
  in_->expect(")");
  return {.kind = is_start ? Condition::Kind::kStartsRegion : Condition::Kind::kEndsRegion,
          .region = query_->regions.size() - 1};
}

Condition ConditionParser::compare(Comparison comparison) {
  const bool differs = take_relation(comparison);
  if (comparison.members == Comparison::Members::kNoSet && sees_term()) {
    const Term left{.kind = Term::Kind::kValue,
                    .label = comparison.label.value_or(kOwnToken),
                    .field = comparison.field,
                    .offset = comparison.field_offset};
    return relate(left, std::move(comparison), differs);
  }
  pattern(comparison);
  Condition condition{.kind = Condition::Kind::kComparison, .comparison = std::move(comparison)};
  return differs ? opposite(std::move(condition)) : condition;
}

Condition ConditionParser::relate(const Term& left, Comparison comparison, bool differs) {
  if (in_->next_name().empty()) in_->fail("expected a number, a label or a function");
  Condition condition{.kind = Condition::Kind::kRelation, .terms = {left, term()}};
  take_flags(comparison);
  condition.comparison = std::move(comparison);
  return differs ? opposite(std::move(condition)) : condition;
}

bool ConditionParser::take_relation(Comparison& comparison) {
  const bool is_negated = in_->take_keyword("not");
  for (const auto& [keyword, members] : {std::pair("contains", Comparison::Members::kAny),
                                         std::pair("matches", Comparison::Members::kAll)}) {
    if (!in_->take_keyword(keyword)) continue;
    comparison.members = members;
    return is_negated;
  }
  if (is_negated) in_->fail("expected contains or matches");
  const bool differs = in_->take("!");
  comparison.is_literal = in_->take("==");
  if (comparison.is_literal || in_->take("=")) return differs;
  constexpr std::array<std::pair<std::string_view, Relation>, 4> kOrders{
      {{"<=", Relation::kAtMost},
       {"<", Relation::kLess},
       {">=", Relation::kAtLeast},
       {">", Relation::kGreater}}};
  for (const auto& [symbol, relation] : kOrders) {
    if (!in_->take(symbol)) continue;
    comparison.relation = relation;
    return differs;
  }
  if (in_->sees("~")) in_->refuse(in_->offset(), "the thesaurus operator ~ is", "use --near");
  in_->fail("expected = or !=");
}

void ConditionParser::pattern(Comparison& comparison) {
  comparison.pattern_offset = in_->offset();
  if (in_->sees("$") || in_->sees("RE(")) {
    in_->refuse(comparison.pattern_offset, "word lists such as $week are",
                R"(write the words as "one|two")");
  }
  if (in_->sees_string()) {
    comparison.pattern = in_->take_string();
  } else if ((comparison.pattern = in_->take_name()).empty()) {
    in_->fail_at(comparison.pattern_offset, "expected a value in quotes");
  } else {
    comparison.is_literal = true;
  }
  take_flags(comparison);
}

void ConditionParser::take_flags(Comparison& comparison) {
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

/// After a relation, a bare word names a layer in a token, and is a value anywhere else.
bool ConditionParser::sees_term() const {
  Scanner ahead = *in_;
  const std::string name = ahead.take_name();
  if (query_ == nullptr || name.empty() || in_->sees_number() || name == "RE") return false;
  const std::size_t dot = name.find('.');
  return of_token_ || ahead.sees("(") ||
         (dot != std::string::npos && label_named(name.substr(0, dot)));
}

Term ConditionParser::term() {
  Term term{.offset = in_->offset()};
  const bool is_number = in_->sees_number();
  const std::string name = in_->take_name();
  if (is_number) {
    std::from_chars(name.data(), name.data() + name.size(), term.number);
    return term;
  }
  if (in_->take("(")) return in_->nested([&] { return call(name, term.offset); });
  const std::size_t dot = name.find('.');
  const std::optional<Label> label = label_named(name.substr(0, dot));
  // A label may have the same name as a layer, so what follows decides which is meant.
  const bool is_position = label && dot == std::string::npos && !in_->sees_string() &&
                           !(of_token_ && *label >= 0 && (in_->sees("=") || in_->sees("!=")));
  term.kind = is_position ? Term::Kind::kPosition : Term::Kind::kValue;
  const bool is_labelled = label && (is_position || dot != std::string::npos);
  term.label = is_labelled ? label.value_or(kOwnToken) : kOwnToken;
  if (!is_position) term.field = is_labelled ? name.substr(dot + 1) : name;
  if (of_token_ && term.label == kLastToken)
    in_->fail_at(term.offset, "matchend is known only after ::");
  return term;
}

Term ConditionParser::call(const std::string& function, std::size_t offset) {
  using Function = Term::Kind;
  const std::map<std::string, Function> functions{{"f", Function::kFrequency},
                                                  {"strlen", Function::kLength},
                                                  {"ambiguity", Function::kMembers},
                                                  {"int", Function::kInteger},
                                                  {"distance", Function::kDistance},
                                                  {"dist", Function::kDistance},
                                                  {"distabs", Function::kAbsoluteDistance}};
  const auto found = functions.find(function);
  if (found == functions.end()) {
    in_->refuse(offset, fmt::format("the function {} is", function),
                "there are f, strlen, ambiguity, int, distance, distabs, lbound and rbound");
  }
  const auto label = [&] {
    const std::size_t at = in_->offset();
    const std::optional<Label> named = label_named(in_->take_name());
    if (!named) in_->fail_at(at, "expected a label that the query has given");
    return *named;
  };
  Term result{.offset = offset};
  if (found->second >= Function::kDistance) {
    result.label = label();
    in_->expect(",");
    result.other = label();
  } else if (result = term(); result.kind != Function::kValue || result.field.empty()) {
    in_->fail_at(result.offset, "expected a layer, as in f(word)");
  }
  result.kind = found->second;
  in_->expect(")");
  return result;
}

std::optional<Label> ConditionParser::label_named(std::string_view name) const {
  const auto found = std::ranges::find(query_->labels, name);
  if (found != query_->labels.end()) return found - query_->labels.begin();
  if (name == "match") return kFirstToken;
  if (name == "matchend") return kLastToken;
  return name == "_" ? std::optional(kOwnToken) : std::nullopt;
}

Condition parse_filter(const QueryText& filter) {
  Scanner in(filter);
  Condition condition = ConditionParser(in).implication();
  if (!in.at_end()) in.fail("expected & or |; a value with spaces needs quotes");
  return condition;
}

}  // namespace wordwarp::concord
