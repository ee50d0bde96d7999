#include "concord/query/pattern_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "concord/query/condition_parser.hpp"
#include "text/documents/lines.hpp"

namespace wordwarp::concord {
namespace {

bool sees_nearness(Scanner ahead) {
  return ahead.take("(") && (ahead.take_keyword("meet") || ahead.take_keyword("union")) &&
         !ahead.sees(":");
}

Node any_number_of(Node part) {
  return {.kind = Node::Kind::kRepeat, .parts = {std::move(part)}, .most = Node::kUnbounded};
}

}  // namespace

Node PatternParser::pattern() {
  if (in_->take("(?")) {
    const std::size_t at = in_->offset();
    const std::string strategy = in_->take_name();
    if (strategy != "longest" && strategy != "standard")
      in_->refuse(at, "this matching strategy is", "there are (?standard) and (?longest)");
    query_->longest_match = strategy == "longest";
    in_->expect(")");
  }
  if (in_->take_keyword("MU")) return token(nearness());
  Node root = in_->take_keyword("TAB") ? table() : choice();
  if (parts_ > 1 || root.kind == Node::Kind::kRepeat) query_->whole_region.reset();
  if (query_->whole_region) query_->regions_as_parts.clear();
  return root;
}

void PatternParser::fail_for_no_token() {
  const std::size_t at = in_->offset();
  Scanner ahead = *in_;
  const std::string name = ahead.take_name();
  if (text::is_among(name,
                     " cat count define dump group info randomize reduce save set show size "
                     "sort subset tabulate undump ")) {
    in_->refuse(at, fmt::format("CQP's command {} is", name),
                "see --sort, --sample, --show and --count, and the commands freq and trend");
  }
  if (!name.empty() && name[0] >= 'A' && name[0] <= 'Z' && ahead.sees("="))
    in_->refuse(at, "a named query is", "leave out the name and its =");
  constexpr std::array<std::array<std::string_view, 3>, 5> kForeign{
      {{"$", "word lists such as $week are", R"(write the words as "one|two")"},
       {"/", "macros other than /region are", "write out what it stands for"},
       {":", "aligned corpora are", "search each corpus by itself"},
       {"~", "the thesaurus operator ~ is", "use --near"},
       {"?", "a lazy repetition is", "the shortest match is taken anyway"}}};
  for (const auto& [symbol, what, instead] : kForeign) {
    if (in_->sees(symbol)) in_->refuse(at, what, instead);
  }
  in_->fail(R"(expected a token, such as "go", [word="go"] or [])");
}

Node PatternParser::choice() {
  const std::size_t labels = query_->labelled_tests.size();
  std::vector parts{sequence()};
  while (in_->take("|")) parts.push_back(sequence());
  if (parts.size() == 1 || query_->labelled_tests.size() > labels ||
      std::ranges::any_of(parts, [](const Node& part) { return part.kind != Node::Kind::kToken; }))
    return joined(Node::Kind::kChoice, std::move(parts));
  // A choice of single tokens becomes one token. Their conditions are the last ones in `tests`.
  Condition any{Condition::Kind::kAny};
  for (const Node& part : parts) any.parts.push_back(std::move(query_->tests[part.test]));
  query_->tests.resize(parts[0].test);
  return token(std::move(any));
}

bool PatternParser::sees_part() const {
  Scanner ahead = *in_;
  if (ahead.take("!")) return ahead.next_name().empty();
  return ahead.sees_string() || ahead.sees_label() ||
         std::ranges::any_of(std::array{"[", "(", "<", "@", "/region"},
                             [&](const char* symbol) { return ahead.sees(symbol); });
}

Node PatternParser::sequence() {
  std::vector parts{repeated()};
  while (sees_part()) parts.push_back(repeated());
  return joined(Node::Kind::kSequence, std::move(parts));
}

/// Between the tokens of a TAB query, a repetition stands for a gap.
Node PatternParser::table() {
  Node all{.parts = {labelled()}};
  while (true) {
    Node gap{.kind = Node::Kind::kRepeat};
    if (take_repetition(gap)) {
      gap.parts = {token({})};
      all.parts.push_back(std::move(gap));
    } else if (!sees_part()) {
      return all;
    }
    all.parts.push_back(labelled());
  }
}

bool PatternParser::take_repetition(Node& repeat) {
  repeat.most = Node::kUnbounded;
  if (in_->take("?")) {
    repeat.most = 1;
  } else if (in_->take("+")) {
    repeat.least = 1;
  } else if (in_->take("{")) {
    if (!in_->sees(",")) repeat.least = in_->take_count();
    const bool has_comma = in_->take(",");
    const std::size_t at = in_->offset();
    if (!has_comma) repeat.most = repeat.least;
    if (has_comma && !in_->sees("}")) repeat.most = in_->take_count();
    if (repeat.most < repeat.least) in_->fail_at(at, "the second number is less than the first");
    in_->expect("}");
  } else {
    return in_->take("*");
  }
  return true;
}

Node PatternParser::repeated() {
  Node repeat{.kind = Node::Kind::kRepeat};
  repeat.parts.push_back(labelled());
  if (!take_repetition(repeat)) return std::move(repeat.parts[0]);
  if (inner_clauses_)
    in_->refuse(*inner_clauses_, "a clause inside a repetition is", "put it last");
  return repeat;
}

Node PatternParser::labelled() {
  const std::size_t at = in_->offset();
  std::vector<Label> labels;
  while (in_->sees("@") || in_->sees_label()) {
    if (in_->take("@")) {
      const bool is_keyword = !in_->take("0") && in_->take("1");
      if (in_->sees_number()) in_->refuse(at, "an anchor past @1 is", "give a label, as in a:[]");
      labels.push_back(add_label(is_keyword ? "keyword" : "target", at));
      in_->take(":");
    } else {
      labels.push_back(add_label(in_->take_name(), at));
      in_->take(":");
    }
  }
  Node node = single();
  if (!labels.empty() && node.kind != Node::Kind::kToken && node.kind != Node::Kind::kLookAhead)
    in_->refuse(at, "a label on more than one token is", "give each token its own");
  for (const Label label : labels) query_->labelled_tests.emplace_back(node.test, label);
  return node;
}

Label PatternParser::add_label(const std::string& name, std::size_t offset) {
  std::vector<std::string>& labels = query_->labels;
  if (name == "match" || name == "matchend" || name == "_" || name.find('.') != std::string::npos)
    in_->fail_at(offset, fmt::format("a label cannot be called {}", name));
  const auto number = static_cast<Label>(std::ranges::find(labels, name) - labels.begin());
  if (std::cmp_equal(number, labels.size())) labels.push_back(name);
  if (labels.size() > kMaxLabels)
    in_->fail_at(offset, fmt::format("a query may have {} labels", kMaxLabels));
  return number;
}

Node PatternParser::single() {
  if (inner_clauses_)
    in_->refuse(*inner_clauses_, "a clause on one part of a query is", "put it last");
  if (in_->sees("(") && !sees_nearness(*in_)) return group();
  ++parts_;
  if (in_->take("/region")) {
    in_->expect("[");
    Tag region = region_name();
    if (in_->sees(","))
      in_->refuse(in_->offset(), "a label in /region is", "put the label on a token");
    in_->expect("]");
    return whole_region(std::move(region));
  }
  if (in_->sees("<<")) in_->refuse(in_->offset(), "a region in << >> is", "write <np/>");
  if (in_->take("<")) return tag();
  if (!in_->take("[:")) return token(one_token());
  Node ahead =
      token(in_->sees(":]") ? Condition() : ConditionParser(*in_, *query_, true).implication());
  in_->expect(":]");
  ahead.kind = Node::Kind::kLookAhead;
  return ahead;
}

Node PatternParser::group() {
  in_->take("(");
  const bool is_first = parts_ == 0;
  Node inner = in_->nested([&] { return choice(); });
  const std::size_t at = in_->offset();
  if (in_->nested(take_clauses_)) {
    if (!is_first) in_->refuse(at, "a clause on one part of a query is", "put it last");
    inner_clauses_ = at;
  }
  in_->expect(")");
  return inner;
}

Tag PatternParser::region_name() {
  Tag tag{.offset = in_->offset()};
  tag.name = in_->take_name();
  if (tag.name.empty()) in_->fail(R"(expected a region, such as s or <doc year="1900"/>)");
  return tag;
}

Node PatternParser::tag() {
  const bool is_end = in_->take("/");
  Tag tag = region_name();
  tag.is_end = is_end;
  const std::size_t join = tag.name.find('_');
  if (join != std::string::npos && (in_->sees("=") || in_->sees("!=") || in_->sees_string())) {
    // CQP writes <u_who="A">, with or without the sign.
    Comparison comparison{.field = tag.name.substr(join + 1), .field_offset = tag.offset};
    tag.name.resize(join);
    if (in_->sees_string()) {
      ConditionParser(*in_).pattern(comparison);
      tag.attributes = {.kind = Condition::Kind::kComparison, .comparison = comparison};
    } else {
      tag.attributes = ConditionParser(*in_).compare(comparison);
    }
  } else if (!in_->sees("/") && !in_->sees(">")) {
    tag.attributes = ConditionParser(*in_).all(true);
  }
  const bool is_whole = in_->take("/");
  in_->expect(">");
  if (is_whole) return whole_region(std::move(tag));
  if (tag.name == "s" && !tag.has_attributes()) return {Node::Kind::kSentenceEdge};
  query_->edges.push_back(std::move(tag));
  return {.kind = Node::Kind::kRegionEdge, .test = query_->edges.size() - 1};
}

Node PatternParser::whole_region(Tag tag) {
  const std::size_t number = query_->regions.size();
  query_->regions_as_parts.push_back(number);
  query_->regions.push_back(tag);
  query_->whole_region = std::move(tag);
  const Condition starts{.kind = Condition::Kind::kStartsRegion, .region = number};
  const Condition ends{.kind = Condition::Kind::kEndsRegion, .region = number};
  const Node alone = token({Condition::Kind::kAll, {starts, ends}});
  const Node several{.parts = {token({Condition::Kind::kAll, {starts, negated(ends)}}),
                               any_number_of(token(negated(ends))), token(ends)}};
  return {Node::Kind::kChoice, {alone, several}};
}

Condition PatternParser::one_token() {
  if (in_->take("!")) {
    if (in_->sees("<") || (in_->sees("(") && !sees_nearness(*in_)))
      in_->refuse(in_->offset(), "the opposite of more than one token is", "use !within");
    return negated(in_->nested([&] { return one_token(); }));
  }
  if (sees_nearness(*in_)) return in_->nested([&] { return nearness(); });
  if (in_->sees_string()) {
    Condition word{.kind = Condition::Kind::kComparison, .comparison = {.field = "word"}};
    ConditionParser(*in_).pattern(word.comparison);
    return word;
  }
  if (!in_->take("[")) fail_for_no_token();
  Condition condition =
      in_->sees("]") ? Condition() : ConditionParser(*in_, *query_, true).implication();
  in_->expect("]");
  return condition;
}

/// `meet` and `union` both take tokens and give tokens, so each becomes a condition on one token.
Condition PatternParser::nearness() {
  if (!sees_nearness(*in_)) in_->fail("expected (meet or (union");
  in_->take("(");
  const bool is_union = in_->take_name() == "union";
  const auto operand = [&] {
    const std::size_t at = in_->offset();
    const bool is_group = in_->sees_label() || (in_->sees("(") && !sees_nearness(*in_));
    Condition condition = is_group ? Condition() : one_token();
    if (is_group || condition.has_labels())
      in_->refuse(at, "a label or a sequence in meet or union is", "give one token, or use --with");
    return condition;
  };
  Condition first = operand();
  const bool is_negated = !is_union && in_->take_keyword("not");
  Condition second = operand();
  if (!is_union) {
    second = {Condition::Kind::kNear, {second}};
    if (in_->sees_number() || in_->sees("+")) {
      second.window.first = in_->take_distance();
      const std::size_t at = in_->offset();
      second.window.second = in_->take_distance();
      if (second.window.second < second.window.first)
        in_->fail_at(at, "the second number is less than the first");
    } else {
      if (in_->next_name().empty()) in_->fail("expected a window such as -3 3, or a region");
      second.region = query_->regions.size();
      query_->regions.push_back(region_name());
    }
  }
  in_->expect(")");
  return {is_union ? Condition::Kind::kAny : Condition::Kind::kAll,
          {std::move(first), is_negated ? negated(std::move(second)) : std::move(second)}};
}

Node PatternParser::token(Condition condition) {
  query_->tests.push_back(std::move(condition));
  return Node::token(query_->tests.size() - 1);
}

}  // namespace wordwarp::concord
