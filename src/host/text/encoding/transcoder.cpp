#include "text/encoding/transcoder.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <array>
#include <cstdint>

#include "text/icu.hpp"

namespace wordwarp::text {
namespace {

icu::LocalUConverterPointer open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  if (U_FAILURE(status) != 0) {
    throw UsageError(
        fmt::format("--encoding {} is not an encoding that ICU knows; examples are "
                    "utf-8, windows-1251, iso-8859-2, koi8-r, gbk and shift_jis",
                    name));
  }
  return converter;
}

}  // namespace

struct Transcoder::State {
  icu::LocalUConverterPointer from;
  icu::LocalUConverterPointer to;
  std::array<UChar, 1024> pivot{};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  std::string converted;
  mutable std::uint64_t bad_bytes = 0;  ///< ICU hands its callback a const pointer.

  static void replace(const void* self, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                      int32_t length, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;  // The converter is being reset, cloned or closed.
    static_cast<const State*>(self)->bad_bytes += static_cast<std::uint64_t>(length);
    *status = U_ZERO_ERROR;
    constexpr UChar kReplacement = 0xFFFD;
    ucnv_cbToUWriteUChars(arguments, &kReplacement, 1, 0, status);
  }
};

Transcoder::Transcoder(const std::string& encoding) : state_(std::make_unique<State>()) {
  state_->from = open_converter(encoding);
  state_->to = open_converter("UTF-8");
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(state_->from.getAlias(), State::replace, state_.get(), nullptr, nullptr,
                      &status);
  check_icu(status);
}

Transcoder::~Transcoder() = default;

std::uint64_t Transcoder::bad_bytes() const { return state_->bad_bytes; }

std::string_view Transcoder::convert(std::string_view block) {
  State& own = *state_;
  const char* source = block.empty() ? "" : block.data();
  const char* const end = source + block.size();
  std::size_t size = 0;
  for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
    own.converted.resize(std::max(own.converted.size(), size + (2 * block.size()) + 64));
    char* target = &own.converted[size];
    status = U_ZERO_ERROR;
    ucnv_convertEx(own.to.getAlias(), own.from.getAlias(), &target,
                   std::to_address(own.converted.end()), &source, end, own.pivot.begin(),
                   &own.pivot_source, &own.pivot_target, own.pivot.end(),
                   /*reset=*/0, /*flush=*/static_cast<UBool>(block.empty()), &status);
    size = static_cast<std::size_t>(target - own.converted.data());
    if (status != U_BUFFER_OVERFLOW_ERROR) check_icu(status);
  }
  return std::string_view(own.converted).substr(0, size);
}

std::string canonical_encoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter = open_converter(name);
  return ucnv_getName(converter.getAlias(), &status);
}

std::string convert_word(const std::string& encoding, std::string_view word) {
  std::string converted;
  return icu::UnicodeString(word.data(), static_cast<std::int32_t>(word.size()), encoding.c_str())
      .toUTF8String(converted);
}

}  // namespace wordwarp::text
