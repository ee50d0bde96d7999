#include "wordwarp/options.hpp"

namespace wordwarp {
namespace {

/// The name or the value at the start of the text.
std::string first_word(std::string_view text) {
  std::string word(
      text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.")));
  return word.erase(word.find_last_not_of('.') + 1);
}

/// Respells the option that the text starts with, and returns how many bytes that took, if any.
std::size_t respell_first(std::string_view text, const Spelling& spelling, std::string& out) {
  const std::string name = first_word(text.substr(2));
  const std::size_t end = 2 + name.size();
  if (name.empty()) return 0;
  const bool has_more = text.substr(end).starts_with(' ');
  for (const std::string& value :
       {has_more ? first_word(text.substr(end + 1)) : "", std::string()}) {
    if (const std::optional<std::string> spelled = spelling(name, value)) {
      out += *spelled;
      return value.empty() ? end : end + 1 + value.size();
    }
  }
  return 0;
}

}  // namespace

std::string respell(std::string_view message, const Spelling& spelling) {
  std::string out;
  for (std::size_t at = 0; at < message.size();) {
    const std::string_view rest = message.substr(at);
    const bool is_option = rest.starts_with("--") && (at == 0 || message[at - 1] == ' ');
    if (const std::size_t taken = is_option ? respell_first(rest, spelling, out) : 0) {
      at += taken;
      continue;
    }
    const bool is_quote = rest[0] == '"' || rest[0] == '`';
    const std::size_t closing = is_quote ? rest.find(rest[0], 1) : 0;
    const std::size_t kept = closing == std::string_view::npos ? 1 : closing + 1;
    out += rest.substr(0, kept);
    at += kept;
  }
  return out;
}

}  // namespace wordwarp
