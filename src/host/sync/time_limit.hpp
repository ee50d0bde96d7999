#pragma once

#include <cstdlib>
#include <string>

#include "wordwarp/error.hpp"

namespace wordwarp::sync {

/// The seconds that an environment variable allows for an answer. They are 60 if it is not set.
inline double time_limit(const char* variable) {
  const char* given = std::getenv(variable);
  if (given == nullptr || *given == '\0') return 60;
  char* end = nullptr;
  const double seconds = std::strtod(given, &end);
  if (*end == '\0' && seconds > 0) return seconds;
  throw UsageError(std::string(variable) + " must be a number of seconds above 0");
}

}  // namespace wordwarp::sync
