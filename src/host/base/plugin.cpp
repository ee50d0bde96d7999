#include "base/plugin.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::base {

void* plugin_function(const std::string& library, const char* symbol) {
  // By its bare name, a program that was copied out of its build folder still finds it there.
  for (const std::string& path : {installed_path("lib/wordwarp/" + library), library}) {
    if (void* plugin = dlopen(path.c_str(), RTLD_NOW)) {
      if (void* function = dlsym(plugin, symbol)) return function;
    }
  }
  throw Error(fmt::format(
      "cannot load {}, which belongs in ../lib/wordwarp from the program ({}); install it again",
      library, dlerror()));
}

}  // namespace wordwarp::base
