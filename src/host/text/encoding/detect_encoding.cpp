// ICU's detector ranks the encodings. Left alone it takes some short Western texts for Chinese or
// Czech, so a look at where the high bytes stand first says which of its answers may be taken.

#include "text/encoding/detect_encoding.hpp"

#include <unicode/ucsdet.h>

#include <algorithm>
#include <span>

#include "text/documents/lines.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr const char* kWestern = "windows-1252";

struct HighBytes {
  std::size_t all = 0;
  /// Other scripts write whole words above ASCII. A rule of one repeated sign is not that.
  std::size_t in_runs = 0;
  /// Other Latin encodings put letters where Windows-1252 has signs that stand in no word.
  std::size_t signs_in_words = 0;

  explicit HighBytes(std::string_view bytes) {
    constexpr std::string_view kSigns =
        "\x81\x82\x83\x86\x87\x88\x89\x8B\x8D\x8F\x90\x98\x9B\x9D\xA1\xA2\xA3\xA4\xA5\xA6\xA7\xAC"
        "\xAF"
        "\xB1\xB3\xB6\xB8\xB9\xBC\xBD\xBE\xBF";
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (is_ascii(bytes[at])) continue;
      ++all;
      if (at < 2) continue;
      in_runs += !is_ascii(bytes[at - 1]) && !is_ascii(bytes[at - 2]) && bytes[at] != bytes[at - 1];
      signs_in_words += at + 1 < bytes.size() && is_ascii_letter(bytes[at - 1]) &&
                        is_ascii_letter(bytes[at + 1]) && kSigns.find(bytes[at]) != kSigns.npos;
    }
  }
};

}  // namespace

DetectedEncoding detect_encoding(std::string_view sample) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  DetectedEncoding western{kWestern};
  DetectedEncoding other_latin;
  DetectedEncoding other_script;
  for (const UCharsetMatch* match : std::span(matches, U_SUCCESS(status) != 0 ? count : 0)) {
    const DetectedEncoding own{ucsdet_getName(match, &status),
                               ucsdet_getConfidence(match, &status)};
    if (own.name.starts_with("UTF") || own.name.starts_with("IBM")) continue;
    const bool is_latin = is_among(own.name, " ISO-8859-2 windows-1250 ISO-8859-9 windows-1254 ");
    DetectedEncoding& best = is_among(own.name, " ISO-8859-1 windows-1252 ") ? western
                             : is_latin                                      ? other_latin
                                                                             : other_script;
    if (own.confidence > best.confidence) best = own;
  }
  western.name = kWestern;

  const HighBytes high(sample);
  const bool are_few = high.all < 8;
  if (4 * high.in_runs > high.all && (!are_few || std::ranges::none_of(sample, is_ascii_letter)))
    return other_script.name.empty() && are_few ? western : other_script;
  if (are_few) return western;
  if (10 * high.signs_in_words > high.all)
    return other_latin.confidence >= western.confidence ? other_latin : DetectedEncoding();
  const bool is_clear =
      other_latin.confidence >= 25 && 4 * other_latin.confidence > 5 * western.confidence;
  return is_clear ? other_latin : western;
}

}  // namespace wordwarp::text
