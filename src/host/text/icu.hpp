#pragma once

#include <unicode/normalizer2.h>
#include <unicode/stringpiece.h>
#include <unicode/utypes.h>

#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "wordwarp/error.hpp"

namespace wordwarp::text {

inline void check_icu(UErrorCode status) {
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (U_FAILURE(status) != 0) {
    throw Error(std::string("the ICU library failed with ") + u_errorName(status));
  }
}

/// ICU's lengths are 32-bit, and it would take a negative one to mean "up to a zero byte".
inline icu::StringPiece to_icu_string(std::string_view text) {
  if (!std::in_range<int32_t>(text.size())) throw InputError("a word or value is over 2 GiB");
  return {text.data(), static_cast<int32_t>(text.size())};
}

inline const icu::Normalizer2& nfc_normalizer() {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
  check_icu(status);
  return *normalizer;
}

}  // namespace wordwarp::text
