#include "text/tokens/prose_advice.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

bool is_blank(char byte) { return byte == ' ' || is_line_end(byte); }

/// In tokenised text, commas and stops stand apart from words or are gone.
bool has_attached_punctuation(std::string_view text) {
  std::size_t words = 0;
  std::size_t attached = 0;
  for (std::size_t at = 2; at < text.size(); ++at) {
    if (!is_blank(text[at]) || is_blank(text[at - 1])) continue;
    ++words;
    const bool after_letter = is_ascii_letter(text[at - 2]) || !is_ascii(text[at - 2]);
    attached += after_letter && std::string_view(",.;!?").find(text[at - 1]) != std::string::npos;
  }
  std::size_t ideographic_stops = 0;
  for (std::size_t at = 0; (at = text.find("。", at)) != std::string::npos; ++at) {
    ideographic_stops += at > 0 && !is_blank(text[at - 1]) ? 1 : 0;
  }
  return attached + ideographic_stops >= 3 && (attached + ideographic_stops) * 25 > words;
}

/// Most lines are about as long as a page is wide and stop in mid-sentence, and blank lines mark
/// the paragraphs.
bool is_hard_wrapped(std::string_view text) {
  std::size_t lines = 0;
  std::size_t blank = 0;
  std::size_t wrapped = 0;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
    const std::size_t last = line.find_last_not_of(" \t");
    if (last == std::string::npos) {
      ++blank;
      continue;
    }
    ++lines;
    const auto width =
        std::ranges::count_if(line, [](char byte) { return !is_continuation(byte); });
    const bool unfinished = std::string_view(".!?").find(line[last]) == std::string::npos;
    wrapped += width >= 40 && width <= 100 && unfinished ? 1 : 0;
  }
  return blank > 0 && lines >= 5 && wrapped * 5 > lines * 2;
}

}  // namespace

std::optional<std::string> prose_advice(std::string_view sample, const TextOptions& options) {
  if (!has_attached_punctuation(sample)) return std::nullopt;
  std::string flags;
  if (options.tokenization == Tokenization::kWhitespace) {
    flags += options.lowercase ? " --tokenize words" : " --tokenize words --lowercase";
  }
  const bool wrapped = options.sentences == SentenceUnit::kLine && is_hard_wrapped(sample);
  if (wrapped) flags += " --sentences paragraph";
  if (flags.empty()) return std::nullopt;
  return std::string("this looks like raw prose") + (wrapped ? " in hard-wrapped lines" : "") +
         "; vectors will be better with" + flags;
}

}  // namespace wordwarp::text
