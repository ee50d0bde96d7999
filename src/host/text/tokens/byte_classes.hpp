#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wordwarp::text {

/// One bit for each byte of a text, 64 to an element, with a spare element at the end.
struct ByteClasses {
  std::vector<std::uint64_t> inside;     ///< Not an ASCII space or control.
  std::vector<std::uint64_t> special;    ///< Inside, and needs a closer look.
  std::vector<std::uint64_t> line_ends;  ///< CR or LF.
};

/// Special bytes are those above ASCII, and with `punctuation_is_special` all but letters and
/// digits. Reads up to 64 bytes past the end of `text`.
void classify_bytes(std::string_view text, bool punctuation_is_special, ByteClasses& classes);

}  // namespace wordwarp::text
