#pragma once

#include <string>

namespace wordwarp::device {

/// One of NVIDIA's libraries, which would slow every start if it were linked. It stays loaded.
class SharedLibrary {
 public:
  /// Opens the file that the environment `variable` names, or else looks for `file` as the system
  /// does and then in the toolkit. Throws `DeviceError`, which ends with the `remedy`.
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
