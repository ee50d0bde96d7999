#include "device/architectures.hpp"

#include <algorithm>
#include <charconv>

namespace wordwarp::device {

bool has_code_for(std::string_view architectures, int major, int minor) {
  while (!architectures.empty()) {
    const std::string_view item = architectures.substr(0, architectures.find(','));
    architectures.remove_prefix(std::min(item.size() + 1, architectures.size()));
    int built = 0;
    // A name such as "native" is left for the driver to judge.
    if (std::from_chars(item.data(), item.data() + item.size(), built).ec != std::errc())
      return true;
    // Machine code runs within its major version, and PTX on anything later.
    const bool has_ptx = !item.ends_with("-real");
    if (built <= (major * 10) + minor && (has_ptx || built / 10 == major)) return true;
  }
  return false;
}

}  // namespace wordwarp::device
