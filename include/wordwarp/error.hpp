#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace wordwarp {

/// The base of everything the library throws. `what()` is a whole message for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option is out of range, or options contradict each other.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// CQL or a filter is malformed, or names what the corpus lacks.
class QueryError : public UsageError {
 public:
  QueryError(const std::string& message, std::size_t column, const std::string& excerpt)
      : UsageError(message), column_(column), excerpt_(excerpt) {}
  /// Where the fault is in the query, counted in characters from 1.
  [[nodiscard]] std::size_t column() const { return column_; }
  /// Two lines: the text around that column, and a mark under it.
  [[nodiscard]] const char* excerpt() const { return excerpt_.what(); }

 private:
  std::size_t column_;
  std::runtime_error excerpt_;  ///< A string whose copying cannot throw.
};

/// An input is missing, unreadable, damaged or not what it should be.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A file could not be written. Any older file of that name is unharmed.
class OutputError : public Error {
 public:
  using Error::Error;
};

/// The job does not fit in memory.
class MemoryError : public Error {
 public:
  using Error::Error;
};

/// No GPU is usable, or one failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// Training diverged: the loss or the weights grew without bound.
class DivergenceError : public Error {
 public:
  using Error::Error;
};

/// `Context::is_cancelled` returned true.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted") {}
};

}  // namespace wordwarp
