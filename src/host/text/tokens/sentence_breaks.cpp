#include "text/tokens/sentence_breaks.hpp"

#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include "text/icu.hpp"

namespace wordwarp::text {

bool may_end_sentence(char32_t code) {
  if (code < 0x80) return code == '.' || code == '!' || code == '?';
  const int kind = u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_SENTENCE_BREAK);
  return kind == U_SB_ATERM || kind == U_SB_STERM || kind == U_SB_SEP;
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
