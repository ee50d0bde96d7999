#include "text/encoding/named_encoding.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <array>
#include <cstdint>
#include <vector>

#include "text/encoding/block_decoder.hpp"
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

class Converter final : public BlockDecoder {
 public:
  Converter(const std::string& encoding, io::ByteStream input, ReadingLog& log)
      : input_(std::move(input)),
        log_(&log),
        from_(open_converter(encoding)),
        to_(open_converter("UTF-8")) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(from_.getAlias(), replace, this, nullptr, nullptr, &status);
    check_icu(status);
  }

 private:
  static void replace(const void* self, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                      int32_t length, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;  // The converter is being reset, cloned or closed.
    static_cast<const Converter*>(self)->bad_bytes_ += static_cast<std::uint64_t>(length);
    *status = U_ZERO_ERROR;
    constexpr UChar kReplacement = 0xFFFD;
    ucnv_cbToUWriteUChars(arguments, &kReplacement, 1, 0, status);
  }

  std::optional<std::string_view> next_block() override {
    if (flushed_) {
      log_->replaced(input_.name(), bad_bytes_);
      return std::nullopt;
    }
    const std::string_view bytes = input_.peek(kBlockBytes);
    const char* source = bytes.data();
    char* target = converted_.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, target + converted_.size(), &source,
                   source + bytes.size(), pivot_.begin(), &pivot_source_, &pivot_target_,
                   pivot_.end(), /*reset=*/0, /*flush=*/static_cast<UBool>(bytes.empty()), &status);
    if (status != U_BUFFER_OVERFLOW_ERROR) {
      check_icu(status);
      flushed_ = bytes.empty();
    }
    input_.skip(static_cast<std::size_t>(source - bytes.data()));
    return std::string_view(converted_.data(), target);
  }

  io::ByteStream input_;
  ReadingLog* log_;
  mutable std::uint64_t bad_bytes_ = 0;  ///< ICU hands its callback a const pointer.
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
  std::vector<char> converted_ = std::vector<char>(3 * kBlockBytes);
  bool flushed_ = false;
};

}  // namespace

std::string canonical_encoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter = open_converter(name);
  return ucnv_getName(converter.getAlias(), &status);
}

std::unique_ptr<io::ByteSource> convert_from(const std::string& encoding, io::ByteStream input,
                                             ReadingLog& log) {
  return std::make_unique<Converter>(encoding, std::move(input), log);
}

std::string convert_word(const std::string& encoding, std::string_view word) {
  std::string converted;
  return icu::UnicodeString(word.data(), static_cast<std::int32_t>(word.size()), encoding.c_str())
      .toUTF8String(converted);
}

}  // namespace wordwarp::text
