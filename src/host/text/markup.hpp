#pragma once

#include <string>
#include <string_view>

namespace wordwarp::text {

/// Appends valid UTF-8, escaped for an HTML or XML element or for an attribute in double quotes.
/// Controls become spaces.
inline void append_escaped(std::string_view text, std::string& out) {
  for (const char byte : text) {
    switch (byte) {
      case '&':
        out += "&amp;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '"':
        out += "&quot;";
        break;
      default:
        out += static_cast<unsigned char>(byte) < ' ' || byte == '\x7F' ? ' ' : byte;
    }
  }
}

}  // namespace wordwarp::text
