#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "web/http_server.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::web {

/// A request's parameters, checked. One that is empty counts as missing.
class Parameters {
 public:
  explicit Parameters(const Request& request);

  [[nodiscard]] const Request& request() const { return *request_; }
  [[nodiscard]] std::string text(std::string_view name, const std::string& usual = {}) const;
  [[nodiscard]] bool is_set(std::string_view name) const { return !text(name).empty(); }
  [[nodiscard]] std::uint64_t number(std::string_view name, std::uint64_t usual,
                                     std::uint64_t most) const;

  /// The first of `names` is the default.
  template <typename Value>
  [[nodiscard]] Value choice(std::string_view name, const Names<Value>& names) const {
    for (const auto& [each, value] : names) {
      if (each == text(name, names.front().first)) return value;
    }
    throw UsageError("the address has an unknown " + std::string(name));
  }

 private:
  const Request* request_;
};

}  // namespace wordwarp::web
