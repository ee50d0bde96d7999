#pragma once

#include <string>

#include "io/descriptor.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::io {

/// For reading a file and then replacing it: waits until no other process is doing so. The lock
/// lasts as long as the result. Where the file system has no locks, there is none.
Descriptor lock_for_update(const std::string& path, const Context& context);

}  // namespace wordwarp::io
