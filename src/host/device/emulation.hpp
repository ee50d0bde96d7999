#pragma once

#include <string_view>

namespace wordwarp::device {

/// The emulator's fake of a function in one of NVIDIA's libraries, or null.
void* emulated_function(std::string_view name);

}  // namespace wordwarp::device
