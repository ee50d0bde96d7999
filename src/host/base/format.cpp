#include "base/format.hpp"

#include <fmt/core.h>

#include <array>
#include <system_error>

#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace base {

std::string describe_errno(int error) { return std::generic_category().message(error); }

}  // namespace base

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1000) return count_of(bytes, "byte");
  constexpr std::array kUnits{"kB", "MB", "GB", "TB", "PB", "EB"};
  double scaled = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; scaled >= 999.95; ++unit) scaled /= 1000;
  return fmt::format("{:.1f} {}", scaled, kUnits.at(unit));
}

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
  return digits;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace wordwarp
