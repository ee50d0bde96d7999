#include "triples/sparql/syntax/reader.hpp"

#include <fmt/core.h>

#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "triples/iri.hpp"
#include "triples/terms.hpp"

namespace wordwarp::triples {
namespace {

constexpr std::string_view kUnsupported =
    " ADD BIND BNODE CLEAR CONSTRUCT COPY CREATE DELETE DESCRIBE DROP EXISTS FROM GRAPH INSERT "
    "LOAD "
    "MD5 MINUS MOVE SERVICE SHA1 SHA256 SHA384 SHA512 STRUUID UUID VALUES WITH ";

}  // namespace

Reader::Reader(const text::QueryText& text)
    : text_(&text), lexer_(text), prefixes_{{":", std::string(kWordNamespace)}} {}

std::string Reader::word() const {
  if (sees(Kind::kSymbol)) return peek().text;
  return sees(Kind::kKeyword) ? text::to_upper(peek().text) : "";
}

Token Reader::take() {
  if (sees(Kind::kSymbol) && (sees("{") || sees("}"))) ++braces_;
  return lexer_.take();
}

bool Reader::take(std::string_view text) {
  if (!sees(text)) return false;
  take();
  return true;
}

void Reader::expect(std::string_view text) {
  if (!take(text)) unexpected(text);
}

Token Reader::expect(Kind kind, std::string_view what) {
  if (!sees(kind)) unexpected(what);
  return take();
}

void Reader::refuse(std::string_view feature) const {
  text_->fail(peek().offset, fmt::format("{} is not supported", feature));
}

void Reader::unexpected(std::string_view wanted) const {
  if (sees(Kind::kKeyword) && text::is_among(word(), kUnsupported)) refuse(word());
  if (sees("<")) text_->fail(peek().offset, "this IRI has no >, or holds what an IRI cannot");
  text_->fail(peek().offset, fmt::format("expected {}", wanted));
}

void Reader::read_prologue() {
  while (sees("PREFIX") || sees("BASE")) {
    std::string* iri = &base_;
    if (!take("BASE")) {
      take();
      if (peek().text.find(':') + 1 != peek().text.size()) unexpected("a prefix, such as ex:");
      iri = &prefixes_[expect(Kind::kPrefixedName, "a prefix, such as ex:").text];
    }
    if (!sees(Kind::kIri)) unexpected("an IRI in < and >");
    *iri = read_iri();
  }
}

std::string Reader::read_iri() {
  if (sees(Kind::kIri)) return absolute_iri(take().text, base_);
  const Token name = expect(Kind::kPrefixedName, "an IRI");
  const std::size_t length = name.text.find(':') + 1;
  const auto found = prefixes_.find(name.text.substr(0, length));
  if (found == prefixes_.end())
    text_->fail(name.offset, "this prefix has not been declared with PREFIX");
  return found->second + name.text.substr(length);
}

std::string Reader::read_term(std::string_view wanted) {
  std::string term;
  if (sees_iri()) {
    append_iri(read_iri(), term);
  } else if (sees(Kind::kString)) {
    const std::string value = take().text;
    const std::string language = sees(Kind::kLanguage) ? take().text : "";
    append_literal(value, language, language.empty() && take("^^") ? read_iri() : "", term);
  } else if (sees("TRUE") || sees("FALSE")) {
    append_literal(text::to_lower(take().text), {}, fmt::format("{}boolean", kXsd), term);
  } else {
    const std::string number = expect(Kind::kNumber, wanted).text;
    const char* type = number.find('.') != std::string::npos ? "decimal" : "integer";
    if (number.find_first_of("eE") != std::string::npos) type = "double";
    append_literal(number, {}, fmt::format("{}{}", kXsd, type), term);
  }
  return term;
}

Variable Reader::variable(const std::string& name) {
  const auto [found, is_new] = numbers_.emplace(name, query.variables.size());
  if (is_new) query.variables.push_back(name);
  return found->second;
}

Variable Reader::read_blank_label() {
  const std::string label = take().text;
  if (label_places_.emplace(label, braces_).first->second != braces_) query.shares_a_label = true;
  return variable(label);
}

Variable Reader::unnamed_variable() {
  return variable(fmt::format("_: {}", query.variables.size()));
}

}  // namespace wordwarp::triples
