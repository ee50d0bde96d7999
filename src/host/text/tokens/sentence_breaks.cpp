#include "text/tokens/sentence_breaks.hpp"

#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include "text/documents/lines.hpp"
#include "text/icu.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {

bool may_end_sentence(char32_t code) {
  if (code < 0x80) return code == '.' || code == '!' || code == '?';
  const int kind = u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_SENTENCE_BREAK);
  return kind == U_SB_ATERM || kind == U_SB_STERM || kind == U_SB_SEP;
}

bool is_abbreviation(std::string_view word, bool by_first_rules) {
  if (word.empty() || word.size() > 6) return false;
  if (word[0] < 'A' || word[0] > 'Z') {
    std::size_t end = 0;
    return !by_first_rules && !is_ascii(word[0]) && is_upper_case(next_code_point(word, end)) &&
           end == word.size();
  }
  if (word.size() == 1) return word != "I";
  return is_among(word, " Mr Mrs Ms Dr Dra Prof St Sr Sra Srta ") ||
         (!by_first_rules &&
          is_among(word,
                   " Capt Col Gen Lt Lieut Maj Sgt Cpl Adm Cmdr Rev Revd Hon Fr Gov Sen Rep Pres "
                   "Messrs Mme Mlle MM Mons Mgr Mt Hr Sig Profa Exmo Exma Sto Sta "));
}

bool ends_paragraph(std::string_view gap, SentenceUnit unit) {
  bool after_line_end = false;
  for (std::size_t at = 0; at < gap.size();) {
    if (gap.substr(at).starts_with("\r\n")) ++at;
    const bool ends_line = is_line_end(gap[at]);
    if (ends_line && (after_line_end || unit == SentenceUnit::kLine)) return true;
    after_line_end = is_separator(next_code_point(gap, at)) && (after_line_end || ends_line);
  }
  return false;
}

struct SentenceBreaks::Impl {
  std::unique_ptr<icu::BreakIterator> iterator;
  icu::LocalUTextPointer text;
};

SentenceBreaks::SentenceBreaks() = default;
SentenceBreaks::SentenceBreaks(SentenceBreaks&&) noexcept = default;
SentenceBreaks& SentenceBreaks::operator=(SentenceBreaks&&) noexcept = default;
SentenceBreaks::~SentenceBreaks() = default;

std::size_t SentenceBreaks::first_after(std::string_view text, std::size_t offset) {
  UErrorCode status = U_ZERO_ERROR;
  if (!impl_) {
    impl_ = std::make_unique<Impl>();
    impl_->iterator.reset(
        icu::BreakIterator::createSentenceInstance(icu::Locale::getRoot(), status));
    check_icu(status);
  }
  impl_->text.adoptInstead(utext_openUTF8(impl_->text.orphan(), text.data(),
                                          static_cast<std::int64_t>(text.size()), &status));
  impl_->iterator->setText(impl_->text.getAlias(), status);
  check_icu(status);
  for (std::int32_t at = 0; (at = impl_->iterator->next()) != icu::BreakIterator::DONE;) {
    if (static_cast<std::size_t>(at) > offset) return at;
  }
  return text.size();
}

}  // namespace wordwarp::text
