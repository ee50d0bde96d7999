#pragma once

#include <string>
#include <string_view>

namespace wordwarp::text {

struct DetectedEncoding {
  /// Empty if the bytes fit none.
  std::string name;
  /// Of 100.
  int confidence = 0;
};

/// For bytes that are not UTF-8.
DetectedEncoding detect_encoding(std::string_view sample);

}  // namespace wordwarp::text
