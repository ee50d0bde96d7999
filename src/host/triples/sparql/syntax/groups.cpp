#include <algorithm>

#include "triples/sparql/syntax/reader.hpp"
#include "triples/terms.hpp"

namespace wordwarp::triples {
namespace {

class GroupParser {
 public:
  explicit GroupParser(Reader& reader) : in_(&reader) {}

  Group parse(std::size_t depth) && {
    in_->check_depth(depth);
    in_->expect("{");
    if (in_->sees("SELECT")) in_->refuse("a subquery");
    while (!in_->take("}")) {
      if (in_->take("FILTER")) {
        if (in_->sees(Token::Kind::kVariable)) in_->unexpected("(");
        group_.filters.push_back(read_operand(*in_, Aggregates::kRefused));
      } else if (in_->sees("{") || in_->sees("OPTIONAL")) {
        Group::Part part{.is_optional = in_->take("OPTIONAL")};
        do {
          part.groups.push_back(read_group(*in_, depth + 1));
        } while (!part.is_optional && in_->take("UNION"));
        group_.parts.push_back(std::move(part));
      } else {
        parse_triples(depth);
        if (!sees_end_of_triples()) in_->unexpected(". or }");
      }
      in_->take(".");
    }
    return std::move(group_);
  }

 private:
  [[nodiscard]] bool sees_end_of_triples() const {
    return in_->sees(".") || in_->sees("}") || in_->sees("{") || in_->sees("FILTER") ||
           in_->sees("OPTIONAL");
  }

  void parse_triples(std::size_t depth) {
    const std::size_t before = group_.parts.size();
    const Slot subject = parse_node("a triple pattern or }", depth);
    // A subject such as [ :name ?x ] needs nothing after it.
    if (group_.parts.size() == before || !sees_end_of_triples()) parse_properties(subject, depth);
  }

  void parse_properties(const Slot& subject, std::size_t depth) {
    for (bool goes_on = true; goes_on;) {
      const Slot predicate = parse_predicate();
      do {
        const Slot object = parse_node("an object", depth);
        group_.parts.push_back({{subject, predicate, object}});
      } while (in_->take(","));
      goes_on = false;
      while (in_->take(";")) goes_on = !sees_end_of_triples() && !in_->sees("]");
    }
  }

  Slot parse_predicate() {
    if (in_->sees("^") || in_->sees("!") || in_->sees("(")) in_->refuse("a property path");
    Slot slot;
    if (in_->sees(Token::Kind::kKeyword) && in_->peek().text == "a") {
      in_->take();
      slot.term = kRdfType;
    } else if (in_->sees(Token::Kind::kVariable) || in_->sees_iri()) {
      slot = parse_node({}, 0);
    } else {
      in_->unexpected("a predicate");
    }
    if (in_->sees("/") || in_->sees("|") || in_->sees("*") || in_->sees("+") || in_->sees("?"))
      in_->refuse("a property path");
    return slot;
  }

  Slot parse_node(std::string_view wanted, std::size_t depth) {
    if (in_->sees(Token::Kind::kBlank)) return {in_->read_blank_label()};
    if (in_->sees(Token::Kind::kVariable)) {
      const Variable variable = in_->variable(in_->take().text);
      std::vector<Variable>& known = in_->query.in_patterns;
      if (std::ranges::find(known, variable) == known.end()) known.push_back(variable);
      return {variable};
    }
    if (in_->sees("(")) in_->refuse("a collection");
    if (!in_->take("[")) return {.term = in_->read_term(wanted)};
    Slot node{in_->unnamed_variable()};
    if (in_->take("]")) return node;
    in_->check_depth(depth + 1);
    parse_properties(node, depth + 1);
    in_->expect("]");
    return node;
  }

  Reader* in_;
  Group group_;
};

}  // namespace

Group read_group(Reader& reader, std::size_t depth) { return GroupParser(reader).parse(depth); }

}  // namespace wordwarp::triples
