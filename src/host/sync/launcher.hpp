#pragma once

#include <memory>

#include "sync/transport.hpp"
#include "wordwarp/cluster.hpp"

namespace wordwarp::sync {

/// Loads the MPI plug-in and starts it, if a launcher's variables are set; else returns null.
std::unique_ptr<Transport> start_transport(const Cluster::Listener& listener);

}  // namespace wordwarp::sync
