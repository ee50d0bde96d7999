#include "text/encoding/encoding_evidence.hpp"

#include <unicode/ucsdet.h>

#include <algorithm>
#include <span>

#include "text/icu.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{16} << 10;
/// With fewer bad bytes than this, their look proves nothing.
constexpr std::uint64_t kEnoughToJudge = 8;

/// Whether a byte of Windows-1252 may stand beside a letter in ordinary writing: a letter, or a
/// quote, dash, space or sign of the kind that clings to words.
bool clings_to_words(unsigned char byte) {
  constexpr std::string_view kPunctuation =
      "\x80\x84\x85\x8A\x8C\x8E\x91\x92\x93\x94\x95\x96\x97\x99\x9A\x9C\x9E\x9F"
      "\xA0\xA8\xA9\xAA\xAB\xAD\xAE\xB0\xB2\xB4\xB5\xB7\xBA\xBB";
  return byte >= 0xC0 || kPunctuation.find(static_cast<char>(byte)) != std::string_view::npos;
}

struct Guess {
  std::string best;
  int best_confidence = 0;
  int western_confidence = 0;
};

Guess ask_icu(const std::string& sample) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  Guess guess;
  if (U_FAILURE(status) != 0) return guess;
  for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
    const std::string_view name = ucsdet_getName(match, &status);
    const int confidence = ucsdet_getConfidence(match, &status);
    if (name == "ISO-8859-1" || name == "windows-1252") {
      guess.western_confidence = std::max(guess.western_confidence, confidence);
    } else if (guess.best.empty() && !name.starts_with("UTF")) {
      guess.best = name;
      guess.best_confidence = confidence;
    }
  }
  return guess;
}

}  // namespace

void EncodingEvidence::add(std::string_view block) {
  std::size_t sample_from = sample_.empty() ? block.size() : 0;
  for (std::size_t at = skip_ascii(block); at < block.size(); at = skip_ascii(block, at)) {
    const std::size_t start = at;
    if (next_checked(block, at) >= 0) {
      ++sequences_;
      continue;
    }
    if (bad_bytes_ == 0) {
      first_bad_offset_ = bytes_ + start;
      sample_from = start;
    }
    bad_bytes_ += at - start;
    for (std::size_t i = start; i < at; ++i) weigh_as_legacy(block, i);
  }
  sample_ += block.substr(sample_from, kSampleBytes - sample_.size());
  bytes_ += block.size();
}

void EncodingEvidence::weigh_as_legacy(std::string_view block, std::size_t at) {
  if (at < 2 || at + 1 >= block.size()) return;
  const char before = block[at - 1];
  const char after = block[at + 1];
  const auto byte = static_cast<unsigned char>(block[at]);
  // Other scripts write whole words above ASCII. A rule of one repeated sign is not that.
  const bool in_long_run = !text::is_ascii(block[at - 2]) && !text::is_ascii(before) &&
                           !text::is_ascii(after) && before != block[at] && after != block[at];
  // Other Latin encodings put their letters where Windows-1252 has signs.
  const bool sign_in_word =
      is_ascii_letter(before) && is_ascii_letter(after) && !clings_to_words(byte);
  unwestern_ += in_long_run || sign_in_word ? 1 : 0;
}

bool EncodingEvidence::is_strong() const {
  const bool utf8 = sequences_ >= 256 && bad_bytes_ * 10 <= sequences_;
  const bool legacy = bad_bytes_ >= 8192 && sequences_ * 10 < bad_bytes_;
  return utf8 || legacy;
}

bool EncodingEvidence::looks_western() const {
  if (bad_bytes_ < kEnoughToJudge) return true;
  if (unwestern_ * 10 > bad_bytes_) return false;
  // Czech and Turkish letters fall on Western ones, so only the language gives them away.
  if (sample_.size() < 512) return true;
  const Guess guess = ask_icu(sample_);
  return guess.best_confidence < 25 || guess.best_confidence * 2 < guess.western_confidence * 3;
}

Verdict EncodingEvidence::verdict() const {
  if (bad_bytes_ == 0) return Verdict::kUtf8;
  const bool rare = bad_bytes_ * 2000 <= bytes_;
  // Legacy text forms a valid sequence only by accident.
  if (sequences_ * 10 < bad_bytes_) {
    if (looks_western()) return Verdict::kWindows1252;
    return rare ? Verdict::kUtf8 : Verdict::kOther;
  }
  if (rare || bad_bytes_ <= kEnoughToJudge || bad_bytes_ * 10 <= sequences_) return Verdict::kUtf8;
  return unwestern_ * 10 > bad_bytes_ ? Verdict::kOther : Verdict::kMixed;
}

std::string EncodingEvidence::guess_other() const { return ask_icu(sample_).best; }

}  // namespace wordwarp::text
