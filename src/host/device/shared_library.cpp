#include "device/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "device/emulation.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::device {

SharedLibrary::SharedLibrary(std::string title, const std::string& file, const char* variable,
                             const std::string& remedy)
    : title_(std::move(title)) {
  std::vector<std::string> paths{file, WORDWARP_CUDA_LIBRARIES "/" + file,
                                 "/usr/local/cuda/lib64/" + file};
  if (const char* named = std::getenv(variable); named != nullptr && *named != '\0') {
    paths = {named};
  } else if (emulator_counts()) {
    return;
  }
  std::string first_failure;
  for (const std::string& path : paths) {
    if ((handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) != nullptr) return;
    if (first_failure.empty()) first_failure = dlerror();
  }
  throw DeviceError(
      fmt::format("{} could not be loaded ({}); install it, name its file in {}, or {}", title_,
                  first_failure, variable, remedy));
}

void* SharedLibrary::address_of(const char* name) const {
  void* address = handle_ != nullptr ? dlsym(handle_, name) : emulated_function(name);
  if (address != nullptr) return address;
  throw DeviceError(
      fmt::format("the {} that was loaded has no {}; install a newer one", title_, name));
}

}  // namespace wordwarp::device
