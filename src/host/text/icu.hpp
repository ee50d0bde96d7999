#pragma once

#include <unicode/normalizer2.h>
#include <unicode/stringpiece.h>
#include <unicode/utypes.h>

#include <string>
#include <string_view>

#include "wordwarp/error.hpp"

namespace wordwarp::text {

inline void check_icu(UErrorCode status) {
  if (U_FAILURE(status) != 0) {
    throw Error(std::string("the ICU library failed with ") + u_errorName(status));
  }
}

inline icu::StringPiece to_piece(std::string_view text) {
  return {text.data(), static_cast<int32_t>(text.size())};
}

inline const icu::Normalizer2& nfc_normalizer() {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
  check_icu(status);
  return *normalizer;
}

}  // namespace wordwarp::text
