#include "text/tokens/icu_breaks.hpp"

#include <unicode/brkiter.h>
#include <unicode/bytestream.h>
#include <unicode/edits.h>
#include <unicode/locid.h>
#include <unicode/utext.h>

#include <string>

#include "text/icu.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

/// Versions of ICU disagree on whether these join words, so ICU is never shown them.
bool always_stands_alone(char32_t code) {
  return code == '@' || code == ':' || code == U'﹕' || code == U'：';
}

}  // namespace

class IcuBreaks::Impl {
 public:
  Impl() {
    UErrorCode status = U_ZERO_ERROR;
    iterator_.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    text_.adoptInstead(utext_openUTF8(nullptr, "", 0, &status));
    check_icu(status);
  }

  /// Breaks are found in the NFC form, since ICU treats composed Hangul differently, and are then
  /// mapped back to the text as it stands.
  void split_part(std::string_view text, Token part, bool keep_punctuation,
                  std::vector<Token>& tokens) {
    if (part.begin == part.end) return;
    // It is too long for a word, and is skipped as one.
    if (has_endless_marks(part.in(text))) return tokens.push_back(part);
    UErrorCode status = U_ZERO_ERROR;
    composed_.clear();
    icu::StringByteSink<std::string> sink(&composed_);
    nfc_normalizer().normalizeUTF8(0, to_icu_string(part.in(text)), sink, &edits_, status);
    utext_openUTF8(text_.getAlias(), composed_.data(), static_cast<int64_t>(composed_.size()),
                   &status);
    iterator_->setText(text_.getAlias(), status);
    check_icu(status);

    icu::Edits::Iterator edits = edits_.getFineIterator();
    std::uint32_t begin = part.begin;
    for (int32_t at = iterator_->next(); at != icu::BreakIterator::DONE; at = iterator_->next()) {
      const Token token{begin, part.begin + edits.sourceIndexFromDestinationIndex(at, status)};
      if (token.begin == token.end) continue;
      if (keep_punctuation || holds_letter_or_digit(token.in(text))) tokens.push_back(token);
      begin = token.end;
    }
    check_icu(status);
  }

 private:
  std::unique_ptr<icu::BreakIterator> iterator_;
  icu::LocalUTextPointer text_;
  icu::Edits edits_;
  std::string composed_;
};

IcuBreaks::IcuBreaks() = default;
IcuBreaks::IcuBreaks(IcuBreaks&&) noexcept = default;
IcuBreaks& IcuBreaks::operator=(IcuBreaks&&) noexcept = default;
IcuBreaks::~IcuBreaks() = default;

void IcuBreaks::split(std::string_view text, Token run, bool keep_punctuation,
                      std::vector<Token>& tokens) {
  if (!impl_) impl_ = std::make_unique<Impl>();
  std::size_t part_begin = run.begin;
  for (std::size_t at = run.begin; at < run.end;) {
    const std::size_t begin = at;
    const char32_t code = next_code_point(text, at);
    if (!is_separator(code) && !always_stands_alone(code)) continue;
    impl_->split_part(text, make_token(part_begin, begin), keep_punctuation, tokens);
    if (keep_punctuation && !is_separator(code)) tokens.push_back(make_token(begin, at));
    part_begin = at;
  }
  impl_->split_part(text, make_token(part_begin, run.end), keep_punctuation, tokens);
}

}  // namespace wordwarp::text
