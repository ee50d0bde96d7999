#pragma once

#include <map>
#include <string>
#include <string_view>

#include "triples/sparql/syntax/lexer.hpp"
#include "triples/sparql/syntax/query.hpp"

namespace wordwarp::triples {

/// What every part of the parser needs: tokens, errors, terms, and the query so far.
class Reader {
 public:
  using Kind = Token::Kind;

  explicit Reader(const text::QueryText& text);

  [[nodiscard]] const Token& peek() const { return lexer_.peek(); }
  /// The next keyword in capitals, or the next symbol. It is empty before any other token.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] bool sees(Kind kind) const { return peek().kind == kind; }
  [[nodiscard]] bool sees(std::string_view text) const { return word() == text; }
  [[nodiscard]] bool sees_iri() const { return sees(Kind::kIri) || sees(Kind::kPrefixedName); }
  Token take();
  bool take(std::string_view text);
  void expect(std::string_view text);
  Token expect(Kind kind, std::string_view what);

  [[nodiscard]] const text::QueryText& text() const { return *text_; }
  [[noreturn]] void refuse(std::string_view feature) const;
  [[noreturn]] void unexpected(std::string_view wanted) const;
  void check_depth(std::size_t depth) const { text_->check_depth(peek().offset, depth); }

  /// Every BASE and PREFIX.
  void read_prologue();
  [[nodiscard]] const std::string& base() const { return base_; }
  std::string read_iri();
  /// An IRI or a literal, as N-Triples spells it.
  std::string read_term(std::string_view wanted);

  Variable variable(const std::string& name);
  Variable unnamed_variable();
  Variable read_blank_label();

  Query query;

 private:
  const text::QueryText* text_;
  Lexer lexer_;
  std::string base_;
  std::map<std::string, std::string> prefixes_;
  std::map<std::string, Variable> numbers_;
  /// How many braces have been passed, and how many had been when each blank label was first read.
  std::size_t braces_ = 0;
  std::map<std::string, std::size_t> label_places_;
};

/// `depth` counts the brackets that are open.
Group read_group(Reader& reader, std::size_t depth);

/// Only SELECT, HAVING and ORDER BY may hold aggregates.
enum class Aggregates : bool { kRefused, kAllowed };

Expression read_expression(Reader& reader, Aggregates aggregates);
/// An expression in brackets, a call or a variable.
Expression read_operand(Reader& reader, Aggregates aggregates);

}  // namespace wordwarp::triples
