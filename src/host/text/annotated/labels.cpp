#include "text/annotated/labels.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace wordwarp::text {

std::string to_name(std::string_view text) {
  std::string name = is_ascii(text) ? std::string(text) : to_nfc(text);
  std::ranges::replace_if(name, [](char byte) { return !is_name_byte(byte); }, '_');
  return name;
}

}  // namespace wordwarp::text
