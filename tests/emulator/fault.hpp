#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace wordwarp::emulator {

/// For what is undefined on a GPU. It aborts, so that no error handling can hide the bug.
[[noreturn]] inline void fault(const std::string& what) {
  static_cast<void>(std::fputs(("CUDA emulator: " + what + "\n").c_str(), stderr));
  std::abort();
}

}  // namespace wordwarp::emulator
