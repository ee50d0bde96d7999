#include "concord/indexing/sentences.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/cells.hpp"
#include "text/unicode.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::concord {
namespace {

using Hint = SentenceHints::Hint;

bool is_capital(char byte) { return byte >= 'A' && byte <= 'Z'; }

/// Where the text after the token's last letter or digit starts.
std::size_t tail_of(const FormKey& form) {
  std::size_t end = form.token.size();
  if (end > 0 && text::is_ascii_letter(form.token.back())) return end;
  for (std::size_t at = end; at > 0; end = at) {
    if (text::is_letter_or_digit(text::previous_code_point(form.token, at))) break;
  }
  return end;
}

bool stands_before_numbers(std::string_view word) {
  return word.size() < 5 &&
         text::is_among(text::to_lower(word),
                        " no nos nr p pp vol vols ch chap fig figs art sec cf ca ");
}

/// Whether a quotation ends after the stop, and its sentence goes on in lower case.
bool goes_on_after_quote(std::string_view after) {
  bool has_quote = false;
  for (std::size_t at = 0; at < after.size();) {
    const char32_t code = text::next_code_point(after, at);
    if (text::is_letter_or_digit(code)) return has_quote && text::is_lower_case(code);
    has_quote =
        has_quote || std::u32string_view(U"\"'“”‘’«»‹›)]").find(code) != std::u32string_view::npos;
  }
  return false;
}

/// Whether the tail is just a stop with any closing marks, then spaces, then any opening marks.
bool is_plain_stop(std::string_view tail) {
  if (tail == ". ") return true;
  const auto skip = [&](std::string_view bytes) {
    const std::size_t count = std::min(tail.find_first_not_of(bytes), tail.size());
    tail.remove_prefix(count);
    return count > 0;
  };
  skip("\"')]");
  const bool has_stop = skip(".!?");
  skip("\"')]");
  const bool has_space = skip(" \r\n");
  skip("\"'([");
  return has_stop && has_space && tail.empty();
}

unsigned hints_of(const FormKey& form, SentenceUnit unit, bool by_first_rules) {
  if (form.mark == text::SentenceMark::kContinues) return Hint::kContinues;
  unsigned hints = form.mark == text::SentenceMark::kStarts ? Hint::kStarts : 0;
  if (!form.token.empty() && is_capital(form.token[0])) hints |= Hint::kIsCapitalised;
  const std::size_t word_size = tail_of(form);
  std::string_view tail = form.text.substr(word_size);
  if (tail == " " || tail == ", " || tail == "-") return hints;
  if (text::is_abbreviation(form.text.substr(0, word_size), by_first_rules)) {
    if (tail.empty()) return hints | Hint::kIsAbbreviation;
    tail.remove_prefix(tail.starts_with('.') ? 1 : 0);
  }
  if (text::ends_paragraph(tail, unit)) return hints | Hint::kEndsParagraph;
  if (is_plain_stop(tail)) return hints | Hint::kHasStop | Hint::kHasPlainStop;
  for (std::size_t at = 0; at < tail.size();) {
    if (text::may_end_sentence(text::next_code_point(tail, at))) return hints | Hint::kHasStop;
  }
  return hints;
}

}  // namespace

SentenceHints::SentenceHints(const Dictionary& dictionary, const TextOptions& options,
                             const Context& context)
    : by_first_rules(options.tokenizer_version < 2), hints_(dictionary.forms.size()) {
  base::parallel_ranges(hints_.size(), 32'768, thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          for (std::size_t id = begin; id < end; ++id)
                            hints_[id] = static_cast<std::uint8_t>(
                                hints_of(dictionary.form(id), options.sentences, by_first_rules));
                        });
}

void SentenceFinder::look_at(std::span<const std::uint32_t> forms, std::size_t at,
                             std::uint64_t position, std::vector<std::uint64_t>& starts) {
  if (hints_->has(forms[at], Hint::kStarts)) starts.push_back(position + at);
  if (at + 1 == forms.size() || hints_->has(forms[at + 1], Hint::kStarts | Hint::kContinues))
    return;
  if (hints_->has(forms[at], Hint::kEndsParagraph)) starts.push_back(position + at + 1);
  if (!hints_->has(forms[at], Hint::kHasStop)) return;
  const bool may_be_abbreviated = at > 0 && hints_->has(forms[at - 1], Hint::kIsAbbreviation);
  if (!may_be_abbreviated && hints_->has(forms[at], Hint::kHasPlainStop) &&
      hints_->has(forms[at + 1], Hint::kIsCapitalised)) {
    starts.push_back(position + at + 1);
    return;
  }
  const auto next_document = std::ranges::upper_bound(dictionary_->document_starts, position + at);
  const bool starts_document = next_document != dictionary_->document_starts.begin() &&
                               *(next_document - 1) == position + at;
  if (may_be_abbreviated && !starts_document && dictionary_->form(forms[at]).token == ".") {
    return;
  }
  const std::size_t end = std::min({forms.size(), at + kLookAhead, *next_document - position});
  if (const std::size_t distance = ask_icu(forms.first(end), at); distance > 0)
    starts.push_back(position + at + distance);
}

/// Unicode's rules look ahead as far as the next letter, so ICU is given that much text.
std::size_t SentenceFinder::ask_icu(std::span<const std::uint32_t> forms, std::size_t at) {
  const FormKey first = dictionary_->form(forms[at]);
  text_ = first.text;
  offsets_.assign(1, 0);
  for (const std::uint32_t id : forms.subspan(at + 1)) {
    const FormKey form = dictionary_->form(id);
    offsets_.push_back(text_.size());
    const bool has_letter = std::ranges::any_of(form.token, text::is_ascii_letter);
    text_ += has_letter ? form.token : form.text;
    if (has_letter || hints_->has(id, Hint::kEndsParagraph)) break;
  }
  std::ranges::replace_if(text_, text::is_control, ' ');
  if (!hints_->by_first_rules && forms.size() > at + 1) {
    const bool is_stop_alone = first.token == "." && at > 0;
    const std::string_view word =
        is_stop_alone ? dictionary_->form(forms[at - 1]).token : first.token;
    const bool has_number =
        offsets_[1] < text_.size() && text_[offsets_[1]] >= '0' && text_[offsets_[1]] <= '9';
    if (goes_on_after_quote(std::string_view(text_).substr(tail_of(first))) ||
        (has_number && stands_before_numbers(word)))
      return 0;
  }
  const auto found = std::ranges::lower_bound(offsets_, breaks_.first_after(text_, tail_of(first)));
  return found == offsets_.end() ? 0 : found - offsets_.begin();
}

}  // namespace wordwarp::concord
