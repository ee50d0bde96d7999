#include "triples/terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "text/unicode.hpp"

namespace wordwarp::triples {
namespace {

constexpr std::string_view kEscaped = "\"\\\n\r\t\b\f";
constexpr std::string_view kEscapes = "\"\\nrtbf";

using ByteSet = std::array<bool, 256>;

constexpr ByteSet controls_and(std::string_view others) {
  ByteSet set{};
  std::fill_n(set.begin(), ' ', true);
  for (const char byte : others) set.at(byte) = true;
  return set;
}

constexpr ByteSet kNotInIri = controls_and(" <>\"{}|^`\\\x7F");
constexpr ByteSet kNotInLiteral = controls_and("\"\\\x7F");
constexpr ByteSet kNotInWord = controls_and(" <>\"{}|^`\\\x7F%#?[]");

void append_escaping(std::string_view text, const ByteSet& unsafe, std::string& out) {
  const auto is_unsafe = [&](unsigned char byte) { return unsafe[byte]; };
  while (true) {
    const std::size_t plain = std::ranges::find_if(text, is_unsafe) - text.begin();
    out += text.substr(0, plain);
    if (plain == text.size()) return;
    const std::size_t known = kEscaped.find(text[plain]);
    if (&unsafe == &kNotInLiteral && known != std::string_view::npos) {
      out.append(1, '\\') += kEscapes[known];
    } else {
      out += fmt::format("\\u{:04X}", static_cast<int>(text[plain]));
    }
    text.remove_prefix(plain + 1);
  }
}

bool read_hex(std::string_view digits, unsigned& value) {
  const char* end = digits.data() + digits.size();
  return !digits.empty() && std::from_chars(digits.data(), end, value, 16).ptr == end;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned code = 0;
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at];
    } else if (const std::size_t known = kEscapes.find(text[++at]); known < kEscapes.size()) {
      plain += kEscaped[known];
    } else if (read_hex(text.substr(at + 1, 4), code)) {
      plain += static_cast<char>(code);
      at += 4;
    }
  }
  return plain;
}

/// An IRI may not hold controls, private-use characters or noncharacters.
bool suits_iri(int code) {
  if (code < 0x80) return code >= 0 && !kNotInWord.at(code);
  return code >= 0xA0 && (code < 0xE000 || code >= 0xF900) && (code < 0xFDD0 || code > 0xFDEF) &&
         (code < 0xFFF0 || code > 0xFFFF) && (code & 0xFFFE) != 0xFFFE && code < 0xE0000;
}

}  // namespace

void append_iri(std::string_view iri, std::string& out) {
  out += '<';
  append_escaping(iri, kNotInIri, out);
  out += '>';
}

void append_literal(std::string_view text, std::string_view language, std::string_view datatype,
                    std::string& out) {
  out += '"';
  append_escaping(text, kNotInLiteral, out);
  out += '"';
  if (!language.empty()) {
    out += '@';
    for (const char letter : language)
      out += text::is_ascii_letter(letter) ? static_cast<char>(letter | 0x20) : letter;
  } else if (!datatype.empty() &&
             !(datatype.starts_with(kXsd) && datatype.substr(kXsd.size()) == "string")) {
    append_iri(datatype, out.append("^^"));
  }
}

std::string word_term(std::string_view word) {
  std::string term = fmt::format("<{}", kWordNamespace);
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t begin = at;
    const bool is_plain = suits_iri(text::next_checked(word, at));
    for (const char byte : word.substr(begin, at - begin)) {
      if (is_plain) term += byte;
      if (!is_plain) term += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return term + '>';
}

std::string bare_term(std::string_view typed) {
  const bool is_address =
      has_scheme(typed) && (typed.starts_with("urn:") || typed.find("://") == typed.find(':')) &&
      std::ranges::none_of(typed, [](unsigned char byte) { return kNotInIri[byte]; });
  if (is_address) return fmt::format("<{}>", typed);
  return word_term(text::is_ascii(typed) || !text::is_utf8(typed) ? typed : text::to_nfc(typed));
}

bool has_scheme(std::string_view iri) {
  const auto* const end = std::ranges::find_if_not(iri, [](char letter) {
    return text::is_ascii_letter(letter) || (letter >= '0' && letter <= '9') || letter == '+' ||
           letter == '-' || letter == '.';
  });
  return end != iri.end() && *end == ':' && text::is_ascii_letter(iri[0]);
}

TermParts split_term(std::string_view term) {
  if (term.starts_with("_:")) return {TermKind::kBlank, std::string(term.substr(2))};
  if (term.size() < 2) return {TermKind::kLiteral};
  if (term[0] != '"') return {TermKind::kIri, unescaped(term.substr(1, term.size() - 2))};
  const std::size_t close = term.rfind('"');
  TermParts parts{TermKind::kLiteral, unescaped(term.substr(1, close - 1))};
  const std::string_view rest = term.substr(close + 1);
  if (rest.starts_with('@')) parts.language = rest.substr(1);
  if (rest.starts_with("^^<")) parts.datatype = rest.substr(3, rest.size() - 4);
  return parts;
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const bool is_code =
        text[at] == '%' && at + 2 < text.size() && read_hex(text.substr(at + 1, 2), byte);
    plain += is_code ? static_cast<char>(byte) : text[at];
    at += is_code ? 2 : 0;
  }
  return plain;
}

}  // namespace wordwarp::triples
