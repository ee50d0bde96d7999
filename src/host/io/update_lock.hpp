#pragma once

#include <string>

#include "io/descriptor.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::io {

/// Locks a file that is to be read and then replaced, and waits while another process holds the
/// lock. The lock lasts as long as the result. Where the file system has no locks, nothing is
/// locked.
Descriptor lock_for_update(const std::string& path, const Context& context);

}  // namespace wordwarp::io
