#include "web/parameters.hpp"

#include <fmt/core.h>

#include <charconv>

#include "text/unicode.hpp"

namespace wordwarp::web {

Parameters::Parameters(const Request& request) : request_(&request) {
  for (const auto& [name, value] : request.parameters) {
    if (!text::is_utf8(value)) throw UsageError("the address is not UTF-8");
  }
}

std::string Parameters::text(std::string_view name, const std::string& usual) const {
  const auto found = request_->parameters.find(name);
  return found == request_->parameters.end() || found->second.empty() ? usual : found->second;
}

std::uint64_t Parameters::number(std::string_view name, std::uint64_t usual,
                                 std::uint64_t most) const {
  const std::string digits = text(name, std::to_string(usual));
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || value > most)
    throw UsageError(fmt::format("\"{}\" must be a whole number up to {}", name, most));
  return value;
}

}  // namespace wordwarp::web
