#include "tagger/model/spelling.hpp"

#include <unicode/uchar.h>

#include "text/tokens/normalize.hpp"
#include "text/tokens/word_edges.hpp"
#include "text/unicode.hpp"

namespace wordwarp::tagger {
namespace {

Spelling::Kind kind_of(char32_t code) {
  if (code >= U'–' && code <= U'―') return Spelling::kDash;
  const std::uint32_t category = U_GET_GC_MASK(static_cast<UChar32>(code));
  if ((category & (U_GC_LU_MASK | U_GC_LT_MASK)) != 0) return Spelling::kCapital;
  if ((category & U_GC_L_MASK) != 0)
    return text::is_unspaced(code) ? Spelling::kUnspaced : Spelling::kSmall;
  if ((category & U_GC_N_MASK) != 0) return Spelling::kDigit;
  if ((category & U_GC_M_MASK) != 0) return Spelling::kCombining;
  return (category & U_GC_P_MASK) != 0 ? Spelling::kPunctuation : Spelling::kSymbol;
}

char32_t fold(char32_t code, Spelling::Kind kind) {
  if (kind == Spelling::kCapital)
    return static_cast<char32_t>(u_tolower(static_cast<UChar32>(code)));
  if (kind == Spelling::kDigit) return '0';
  if (kind != Spelling::kPunctuation || code < 0x80) return code;
  if (std::u32string_view(U"“”„«»").find(code) != std::u32string_view::npos) return '"';
  if (code == U'‘' || code == U'’') return '\'';
  return text::is_hyphen(code) ? '-' : code;
}

}  // namespace

std::string plain_form(std::string_view token) {
  static const TextOptions by_words{.tokenization = Tokenization::kWords};
  const std::string form = text::normalize(token, by_words);
  return form.empty() ? std::string(token) : form;
}

void Spelling::take(std::string_view text) {
  folded_.clear();
  kinds_.clear();
  starts_.resize(1);
  offsets_.clear();
  for (std::size_t at = 0; at < text.size();) {
    const auto offset = static_cast<std::uint32_t>(at);
    if (text::is_ascii_letter(text[at])) {
      kinds_.push_back(text[at] >= 'a' ? kSmall : kCapital);
      folded_ += static_cast<char>(text[at++] | 0x20);
      starts_.push_back(static_cast<std::uint32_t>(folded_.size()));
      offsets_.push_back(offset);
      continue;
    }
    const char32_t code = text::next_code_point(text, at);
    if (text::is_separator(code) ||
        (code >= 0x80 && (code == text::kSoftHyphen || text::is_invisible(code))))
      continue;
    const Kind kind = kind_of(code);
    kinds_.push_back(kind);
    text::append_code_point(folded_, fold(code, kind));
    starts_.push_back(static_cast<std::uint32_t>(folded_.size()));
    offsets_.push_back(offset);
  }
}

std::string Spelling::shape(std::size_t begin, std::size_t end) const {
  std::string shape;
  std::size_t repeats = 0;
  for (std::size_t at = begin; at < std::min(end, size()); ++at) {
    const bool is_repeat = at > begin && kinds_[at] == kinds_[at - 1] &&
                           (is_in_word(at) || folded(at, at + 1) == folded(at - 1, at));
    repeats = is_repeat ? repeats + 1 : 0;
    if (repeats > 1) continue;
    if (is_in_word(at)) {
      shape += kinds_[at];
    } else {
      shape += folded(at, at + 1);
    }
  }
  return shape;
}

}  // namespace wordwarp::tagger
