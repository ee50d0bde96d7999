#pragma once

#include <stdexcept>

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

/// An input is missing, unreadable, damaged or not what it should be.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A file could not be written. What was there before is whole.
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

/// The loss or the weights ran away.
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
