#pragma once

#include <string>

namespace wordwarp::base {

/// A function of one of the libraries in lib/wordwarp, which then stays loaded.
void* plugin_function(const std::string& library, const char* symbol);

}  // namespace wordwarp::base
