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

/// A query or a filter as it was typed, so that errors can point into it.
struct QueryText {
  std::string_view text;
  /// "the query" or "the filter".
  std::string_view name;
  /// A hint at what the corpus has, which ends every error message.
  std::string hint;

  /// Throws if the text is too long, or not UTF-8.
  void check() const;
  /// Throws a `NestingError` if the bracket at that byte is too deep.
  void check_depth(std::size_t offset, std::size_t depth) const;
  /// Throws a `QueryError` that points at that byte.
  [[noreturn]] void fail(std::size_t offset, std::string_view problem) const;
};

}  // namespace wordwarp::text
