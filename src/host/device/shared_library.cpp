#include "device/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <utility>
#include <vector>

#include "base/machine.hpp"
#include "device/emulation.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::device {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  return {fs::directory_iterator(folder, error), fs::directory_iterator()};
}

std::vector<fs::path> package_folders() {
  // In a wheel, this code lies in a folder of site-packages or in that folder's bin.
  const fs::path own = base::own_folder();
  std::vector<fs::path> folders{own.parent_path(), own.parent_path().parent_path()};
  for (const auto& [variable, below] :
       {std::pair{"VIRTUAL_ENV", "lib"}, {"CONDA_PREFIX", "lib"}, {"HOME", ".local/lib"}}) {
    const char* prefix = std::getenv(variable);
    if (prefix == nullptr || *prefix == '\0') continue;
    for (const fs::path& entry : entries_of(fs::path(prefix) / below)) {
      if (entry.filename().string().starts_with("python3"))
        folders.push_back(entry / "site-packages");
    }
  }
  return folders;
}

}  // namespace

std::vector<std::string> find_in_python_packages(const std::string& file) {
  std::vector<std::string> found;
  std::error_code error;
  for (const fs::path& folder : package_folders()) {
    // CUDA 12's wheels have nvidia/cublas/lib, and CUDA 13's nvidia/cu13/lib.
    for (const fs::path& package : entries_of(folder / "nvidia")) {
      if (fs::exists(package / "lib" / file, error)) found.push_back(package / "lib" / file);
    }
  }
  return found;
}

SharedLibrary::SharedLibrary(std::string title, const std::string& file, const char* variable,
                             const std::string& remedy)
    : title_(std::move(title)) {
  std::vector<std::string> paths{file, WORDWARP_CUDA_LIBRARIES "/" + file,
                                 "/usr/local/cuda/lib64/" + file};
  for (const std::string& path : find_in_python_packages(file)) paths.push_back(path);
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
