#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "wordwarp/error.hpp"

namespace wordwarp::text {

inline constexpr std::size_t kMaxQueryBytes = std::size_t{64} << 10;
inline constexpr std::size_t kMaxNesting = 100;

class NestingError : public QueryError {
 public:
  explicit NestingError(const QueryError& error) : QueryError(error) {}
};

/// What was typed, for the sake of errors.
struct QueryText {
  std::string_view text;
  /// "the query" or "the filter".
  std::string_view name;
  /// What exists, which ends every message.
  std::string hint;

  /// Throws if it is too long, or not UTF-8.
  void check() const;
  /// Throws a `NestingError` if the bracket at that byte is too deep.
  void check_depth(std::size_t offset, std::size_t depth) const;
  /// Throws a `QueryError` that points at that byte.
  [[noreturn]] void fail(std::size_t offset, std::string_view problem) const;
};

}  // namespace wordwarp::text
