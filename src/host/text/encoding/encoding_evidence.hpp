#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wordwarp::text {

enum class Verdict : std::uint8_t { kUtf8, kWindows1252, kOther, kMixed };

/// Weighs a file's bytes, block by block, to tell UTF-8 from Windows-1252 from anything else.
class EncodingEvidence {
 public:
  /// Blocks must not cut a UTF-8 sequence.
  void add(std::string_view block);

  [[nodiscard]] bool is_ascii() const { return sequences_ == 0 && bad_bytes_ == 0; }
  /// Whether only a file that mixes encodings could still change the verdict.
  [[nodiscard]] bool is_strong() const;
  [[nodiscard]] Verdict verdict() const;

  /// Bytes that are not UTF-8, and the place of the first.
  [[nodiscard]] std::uint64_t bad_bytes() const { return bad_bytes_; }
  [[nodiscard]] std::uint64_t first_bad_offset() const { return first_bad_offset_; }
  /// ICU's guess at an encoding that is neither, or empty.
  [[nodiscard]] std::string guess_other() const;

 private:
  void weigh_as_legacy(std::string_view block, std::size_t at);
  [[nodiscard]] bool looks_western() const;

  std::uint64_t bytes_ = 0;
  std::uint64_t sequences_ = 0;  ///< Valid ones of several bytes.
  std::uint64_t bad_bytes_ = 0;
  std::uint64_t first_bad_offset_ = 0;
  std::uint64_t unwestern_ = 0;  ///< Bad bytes that would be odd in Windows-1252 too.
  std::string sample_;           ///< From the first bad byte on.
};

}  // namespace wordwarp::text
