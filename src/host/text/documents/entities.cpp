#include "text/documents/entities.hpp"

#include <libxml/HTMLparser.h>

#include <charconv>

#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

std::string numbered_entity(std::string_view digits) {
  const bool is_hex = digits.starts_with('x') || digits.starts_with('X');
  const char* end = digits.data() + digits.size();
  std::uint32_t code = 0;
  std::string character;
  if (std::from_chars(digits.data() + (is_hex ? 1 : 0), end, code, is_hex ? 16 : 10).ptr == end &&
      code > 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF)) {
    append_code_point(character, code);
  }
  return character;
}

}  // namespace

std::string named_entity(const std::string& name) {
  std::string character;
  if (const htmlEntityDesc* entity =
          htmlEntityLookup(reinterpret_cast<const xmlChar*>(name.c_str())))
    append_code_point(character, entity->value);
  return character;
}

std::string replace_entities(std::string_view text) {
  constexpr std::size_t kLongestName = 10;
  std::string replaced;
  for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
    replaced += text.substr(0, at);
    text.remove_prefix(at + 1);
    const std::size_t end = text.substr(0, kLongestName).find(';');
    std::string character;
    if (end != std::string_view::npos) {
      character = text.starts_with('#') ? numbered_entity(text.substr(1, end - 1))
                                        : named_entity(std::string(text.substr(0, end)));
    }
    replaced += character.empty() ? "&" : character;
    text.remove_prefix(character.empty() ? 0 : end + 1);
  }
  return replaced.append(text);
}

}  // namespace wordwarp::text
