#pragma once

#include <string>

namespace wordwarp::base {

/// Loads one of the plug-ins in lib/wordwarp, which then stays loaded, and returns the address of a
/// function in it.
void* plugin_function(const std::string& library, const char* symbol);

}  // namespace wordwarp::base
