#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "triples/sparql/lexer.hpp"
#include "triples/sparql/syntax.hpp"
#include "triples/terms.hpp"

namespace wordwarp::triples {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kOtherKeywords =
    " add as ask avg base bind clear construct copy create delete describe drop exists filter from "
    "graph group group_concat having insert load max min minus move not optional order reduced "
    "sample service sum values with ";

std::string upper(std::string word) {
  for (char& letter : word)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 32) : letter;
  return word;
}

class Parser {
 public:
  explicit Parser(const text::QueryText& query) : query_(&query), lexer_(query) {}

  Select parse() && {
    while (take("PREFIX")) parse_prefix();
    expect("SELECT");
    select_.is_distinct = take("DISTINCT");
    const bool selects_all = take("*");
    if (!selects_all) parse_columns();
    take("WHERE");
    parse_group(select_.where, 1);
    const bool has_limit = take_count("LIMIT", select_.limit);
    take_count("OFFSET", select_.offset);
    if (!has_limit) take_count("LIMIT", select_.limit);
    if (!sees(Kind::kEnd)) unexpected("the end of the query");
    for (std::size_t i = 0; selects_all && i < select_.variables.size(); ++i) {
      if (!select_.variables[i].starts_with("_:"))
        select_.columns.push_back({select_.variables[i], i});
    }
    return std::move(select_);
  }

 private:
  [[nodiscard]] bool sees(Kind kind) const { return lexer_.peek().kind == kind; }
  [[nodiscard]] bool sees(std::string_view text) const {
    return (sees(Kind::kSymbol) || sees(Kind::kKeyword)) && upper(lexer_.peek().text) == text;
  }
  bool take(std::string_view text) {
    if (!sees(text)) return false;
    lexer_.take();
    return true;
  }
  void expect(std::string_view text) {
    if (!take(text)) unexpected(text);
  }
  Token expect(Kind kind, std::string_view what) {
    if (!sees(kind)) unexpected(what);
    return lexer_.take();
  }

  [[noreturn]] void refuse(std::string_view feature) const {
    query_->fail(lexer_.peek().offset, fmt::format("{} is not supported", feature));
  }
  [[noreturn]] void unexpected(std::string_view wanted) const {
    const std::string& text = lexer_.peek().text;
    if (sees(Kind::kKeyword) && text::is_among(text::to_lower(text), kOtherKeywords))
      refuse(upper(text) + (sees("GROUP") || sees("ORDER") ? " BY" : ""));
    query_->fail(lexer_.peek().offset, fmt::format("expected {}", wanted));
  }

  bool take_count(std::string_view keyword, std::uint64_t& count) {
    if (!take(keyword)) return false;
    const std::string& digits = lexer_.peek().text;
    const char* end = digits.data() + digits.size();
    count = UINT64_MAX;  // Which a larger number leaves.
    if (std::from_chars(digits.data(), end, count).ptr != end) unexpected("a whole number");
    expect(Kind::kNumber, "a whole number");
    return true;
  }

  void parse_prefix() {
    const std::string& name = lexer_.peek().text;
    if (name.find(':') + 1 != name.size()) unexpected("a prefix, such as ex:");
    const std::string prefix = expect(Kind::kPrefixedName, "a prefix, such as ex:").text;
    if (!sees(Kind::kIri)) unexpected("an IRI in < and >");
    prefixes_[prefix] = parse_iri();
  }

  std::size_t variable(const std::string& name) {
    const auto [found, is_new] = numbers_.emplace(name, select_.variables.size());
    if (is_new) select_.variables.push_back(name);
    return found->second;
  }

  void parse_columns() {
    do {
      const std::size_t offset = lexer_.peek().offset;
      const bool counts = take("(");
      if (!select_.columns.empty() && counts != select_.counts)
        query_->fail(offset, "a variable beside COUNT needs GROUP BY, which is not supported");
      select_.counts = counts;
      Column column = counts ? parse_count() : Column();
      column.name =
          expect(Kind::kVariable, counts ? "a variable" : "*, a variable or (COUNT(*) AS ?n)").text;
      if (counts) expect(")");
      if (!counts) column.variable = variable(column.name);
      if (std::ranges::count(select_.columns, column.name, &Column::name) > 0)
        query_->fail(offset, "this column is named twice");
      select_.columns.push_back(std::move(column));
    } while (sees(Kind::kVariable) || sees("("));
  }

  Column parse_count() {
    if (sees(Kind::kKeyword) && !sees("COUNT")) refuse(upper(lexer_.peek().text));
    if (!take("COUNT")) refuse("an expression");
    expect("(");
    Column column{.counts_distinct = take("DISTINCT")};
    if (!take("*")) {
      if (!sees(Kind::kVariable)) refuse("counting an expression");
      column.variable = variable(lexer_.take().text);
    }
    expect(")");
    expect("AS");
    return column;
  }

  void parse_group(Group& group, std::size_t depth) {
    query_->check_depth(lexer_.peek().offset, depth);
    expect("{");
    if (sees("SELECT")) refuse("a subquery");
    while (!take("}")) {
      if (sees("{")) {
        std::vector<Group> branches;
        do {
          parse_group(branches.emplace_back(), depth + 1);
        } while (take("UNION"));
        group.unions.push_back(std::move(branches));
        take(".");
      } else {
        parse_triples(group);
        if (!take(".") && !sees("}") && !sees("{")) unexpected(". or }");
      }
    }
  }

  void parse_triples(Group& group) {
    const Slot subject = parse_node("a triple pattern or }");
    for (bool goes_on = true; goes_on;) {
      const Slot predicate = parse_predicate();
      do {
        group.patterns.push_back({subject, predicate, parse_node("an object")});
      } while (take(","));
      goes_on = false;
      while (take(";")) goes_on = !sees(".") && !sees("}") && !sees("{");
    }
  }

  Slot parse_predicate() {
    if (sees("^") || sees("!") || sees("(")) refuse("a property path");
    Slot slot;
    if (sees(Kind::kKeyword) && lexer_.peek().text == "a") {
      lexer_.take();
      slot.term = kRdfType;
    } else if (sees(Kind::kVariable) || sees(Kind::kIri) || sees(Kind::kPrefixedName)) {
      slot = parse_node({});
    } else {
      unexpected("a predicate");
    }
    if (sees("/") || sees("|") || sees("*") || sees("+") || sees("?")) refuse("a property path");
    return slot;
  }

  Slot parse_node(std::string_view what) {
    if (sees(Kind::kVariable) || sees(Kind::kBlank)) return {variable(lexer_.take().text)};
    if (sees("(")) refuse("a collection");
    if (take("[")) {
      if (!take("]")) refuse("a property list in [ and ]");
      return {variable(fmt::format("_: {}", select_.variables.size()))};
    }
    Slot slot;
    if (sees(Kind::kIri) || sees(Kind::kPrefixedName)) {
      append_iri(parse_iri(), slot.term);
    } else if (sees(Kind::kString)) {
      const std::string value = lexer_.take().text;
      const std::string language = sees(Kind::kLanguage) ? lexer_.take().text : "";
      append_literal(value, language, language.empty() && take("^^") ? parse_iri() : "", slot.term);
    } else if (sees("TRUE") || sees("FALSE")) {
      append_literal(text::to_lower(lexer_.take().text), {}, fmt::format("{}boolean", kXsd),
                     slot.term);
    } else {
      const std::string number = expect(Kind::kNumber, what).text;
      const char* type = number.find('.') != std::string::npos ? "decimal" : "integer";
      if (number.find_first_of("eE") != std::string::npos) type = "double";
      append_literal(number, {}, fmt::format("{}{}", kXsd, type), slot.term);
    }
    return slot;
  }

  std::string parse_iri() {
    if (sees(Kind::kIri)) {
      const std::string iri = lexer_.take().text;
      return has_scheme(iri) ? iri : std::string(kWordNamespace) + iri;
    }
    const Token name = expect(Kind::kPrefixedName, "an IRI");
    const std::size_t length = name.text.find(':') + 1;
    const auto found = prefixes_.find(name.text.substr(0, length));
    if (found == prefixes_.end())
      query_->fail(name.offset, "this prefix has not been declared with PREFIX");
    return found->second + name.text.substr(length);
  }

  const text::QueryText* query_;
  Lexer lexer_;
  Select select_;
  std::map<std::string, std::size_t> numbers_;
  std::map<std::string, std::string> prefixes_{{":", std::string(kWordNamespace)}};
};

}  // namespace

Select parse_sparql(const std::string& text) {
  const text::QueryText query{
      .text = text,
      .name = "the query",
      .hint =
          "we take SELECT with PREFIX, triple patterns, UNION, DISTINCT, COUNT, LIMIT and OFFSET"};
  return Parser(query).parse();
}

}  // namespace wordwarp::triples
