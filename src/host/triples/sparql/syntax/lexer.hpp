#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "text/query_text.hpp"

namespace wordwarp::triples {

struct Token {
  enum class Kind : std::uint8_t {
    kEnd,
    kSymbol,
    kKeyword,
    kVariable,
    kIri,
    kPrefixedName,
    kBlank,
    kString,
    kLanguage,
    kNumber,
  };

  Kind kind = Kind::kEnd;
  /// The text without its quotes, angle brackets, leading ? or @, and escapes.
  std::string text;
  std::size_t offset = 0;
};

/// Cuts SPARQL into tokens, one ahead of the parser.
class Lexer {
 public:
  explicit Lexer(const text::QueryText& query);

  [[nodiscard]] const Token& peek() const { return next_; }
  Token take();

 private:
  [[nodiscard]] std::string_view rest() const { return query_->text.substr(at_); }
  void pass_spaces();
  Token scan();
  std::string scan_iri();
  std::string scan_string();
  void scan_escape(std::string& out);
  Token scan_name();

  const text::QueryText* query_;
  std::size_t at_ = 0;
  Token next_;
};

}  // namespace wordwarp::triples
