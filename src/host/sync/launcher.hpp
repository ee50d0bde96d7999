#pragma once

#include <memory>

#include "sync/transport.hpp"

namespace wordwarp::sync {

/// Loads the MPI plug-in and starts it, if a launcher's variables are set; else returns null.
std::unique_ptr<Transport> start_transport();

}  // namespace wordwarp::sync
