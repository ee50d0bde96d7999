#pragma once

#include <string>
#include <string_view>

namespace wordwarp::text {

struct DetectedEncoding {
  /// The name is empty if no encoding fits the bytes.
  std::string name;
  /// From 0 to 100.
  int confidence = 0;
};

/// Guesses the encoding of bytes that are not UTF-8.
DetectedEncoding detect_encoding(std::string_view sample);

}  // namespace wordwarp::text
