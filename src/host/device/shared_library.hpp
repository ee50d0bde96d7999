#pragma once

#include <string>
#include <vector>

namespace wordwarp::device {

/// The copies of a library that pip has installed beside this code, in the active virtual or conda
/// environment, or for the user.
std::vector<std::string> find_in_python_packages(const std::string& file);

/// One of NVIDIA's libraries, which would slow every start if it were linked. It stays loaded.
class SharedLibrary {
 public:
  /// Opens the file that the environment `variable` names, or else looks for `file` as the system
  /// does, in the toolkit and among Python's packages. Throws `DeviceError`, which ends with the
  /// `remedy`.
  SharedLibrary(std::string title, const std::string& file, const char* variable,
                const std::string& remedy);

  template <typename Function>
  void find(const char* name, Function*& function) const {
    function = reinterpret_cast<Function*>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  std::string title_;
  void* handle_ = nullptr;  ///< Null where the emulator stands in.
};

}  // namespace wordwarp::device
