#include "triples/sparql/syntax/lexer.hpp"

#include <re2/re2.h>

#include <charconv>
#include <utility>

#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp::triples {
namespace {

/// The terminals of SPARQL 1.1's grammar, with any character past Latin-1's symbols for a letter.
struct Terminals {
  std::string letter = R"(A-Za-z\x{C0}-\x{2FFF}\x{3001}-\x{EFFFF})";
  std::string inner = letter + R"(_0-9\x{B7}\-)";
  std::string coded = R"(%[0-9A-Fa-f]{2}|\\[_~.!$&'()*+,;=/?#@%\-])";
  RE2 variable{"[?$][" + letter + R"(_0-9\x{B7}]+)"};
  RE2 blank{"_:[" + letter + "_0-9](?:[" + inner + ".]*[" + inner + "])?"};
  RE2 prefixed{"(?:[" + letter + "](?:[" + inner + ".]*[" + inner + "])?)?:(?:(?:[" + letter +
               "_0-9:]|" + coded + ")(?:(?:[" + inner + ".:]|" + coded + ")*(?:[" + inner + ":]|" +
               coded + "))?)?"};
  RE2 iri{R"(<(?:[^<>"{}|^`\\\x00-\x20]|\\[uU])*>)"};
  RE2 pair{R"(\^\^|&&|\|\||[<>!]=)"};
  RE2 keyword{"[A-Za-z][A-Za-z_0-9]*"};
  RE2 language{"@[A-Za-z]+(?:-[A-Za-z0-9]+)*"};
  RE2 number{R"([+-]?(?:(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+|\d*\.\d+|\d+))"};
};

const Terminals& terminals() {
  static const Terminals all;
  return all;
}

/// The start of the text that the terminal matches, which is empty if it does not match.
std::string_view match(const RE2& terminal, std::string_view text) {
  re2::StringPiece found;
  const bool matches =
      terminal.Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_START, &found, 1);
  return text.substr(0, matches ? found.size() : 0);
}

}  // namespace

Lexer::Lexer(const text::QueryText& query) : query_(&query) {
  query.check();
  take();
}

Token Lexer::take() {
  pass_spaces();
  const std::size_t offset = at_;
  Token token = scan();
  token.offset = offset;
  return std::exchange(next_, std::move(token));
}

void Lexer::pass_spaces() {
  while (true) {
    at_ = query_->text.size() - text::trim_start(rest()).size();
    if (!rest().starts_with('#')) return;
    at_ += std::min(rest().size(), rest().find_first_of("\r\n"));
  }
}

Token Lexer::scan() {
  if (rest().empty()) return {};
  if (!match(terminals().iri, rest()).empty()) return {Token::Kind::kIri, scan_iri()};
  if (rest()[0] == '"' || rest()[0] == '\'') return {Token::Kind::kString, scan_string()};
  if (Token name = scan_name(); name.kind != Token::Kind::kEnd) return name;
  const std::size_t begin = at_;
  if (!match(terminals().pair, rest()).empty()) ++at_;
  text::next_code_point(query_->text, at_);
  return {Token::Kind::kSymbol, std::string(query_->text.substr(begin, at_ - begin))};
}

Token Lexer::scan_name() {
  const Terminals& known = terminals();
  for (const auto& [terminal, kind, mark] : {std::tuple{&known.variable, Token::Kind::kVariable, 1},
                                             {&known.blank, Token::Kind::kBlank, 0},
                                             {&known.prefixed, Token::Kind::kPrefixedName, 0},
                                             {&known.keyword, Token::Kind::kKeyword, 0},
                                             {&known.language, Token::Kind::kLanguage, 1},
                                             {&known.number, Token::Kind::kNumber, 0}}) {
    const std::string_view found = match(*terminal, rest());
    if (found.empty()) continue;
    at_ += found.size();
    Token token{kind, std::string(found.substr(mark))};
    std::erase(token.text, '\\');
    return token;
  }
  return {};
}

std::string Lexer::scan_iri() {
  std::string iri;
  for (++at_; !rest().starts_with('>');) {
    if (rest().starts_with('\\')) {
      scan_escape(iri);
    } else {
      iri += query_->text[at_++];
    }
  }
  ++at_;
  return iri;
}

std::string Lexer::scan_string() {
  const std::size_t begin = at_;
  std::string quote(3, rest()[0]);
  if (!rest().starts_with(quote)) quote.resize(1);
  std::string value;
  for (at_ += quote.size(); !rest().starts_with(quote);) {
    if (rest().empty() || (quote.size() == 1 && text::is_line_end(rest()[0])))
      query_->fail(begin, "this string has no closing quote");
    if (rest()[0] == '\\') {
      scan_escape(value);
    } else {
      value += query_->text[at_++];
    }
  }
  at_ += quote.size();
  return value;
}

void Lexer::scan_escape(std::string& out) {
  const char letter = rest().size() > 1 ? rest()[1] : ' ';
  if (const std::size_t known = std::string_view("tbnrf\"'\\").find(letter); known < 8) {
    out += std::string_view("\t\b\n\r\f\"'\\")[known];
    at_ += 2;
    return;
  }
  const std::size_t size = letter == 'u' ? 6 : 10;
  std::uint32_t code = 0;
  if ((letter | 0x20) != 'u' || rest().size() < size ||
      std::from_chars(rest().data() + 2, rest().data() + size, code, 16).ptr !=
          rest().data() + size ||
      code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
    query_->fail(at_, "this is no escape");
  text::append_code_point(out, code);
  at_ += size;
}

}  // namespace wordwarp::triples
