#pragma once

#include <memory>

#include "sync/transport.hpp"
#include "wordwarp/cluster.hpp"

namespace wordwarp::sync {

/// Loads the MPI plug-in and starts it, if a launcher's variables are set; else returns null.
std::unique_ptr<Transport> start_transport(const Cluster::Listener& listener);

/// Kills Open MPI's mpirun, if that is this process's parent. Asked to end a job, it would wait for
/// a host that has been cut off until TCP gives up. Once it is gone, the other hosts end their
/// ranks.
void end_mpirun();

}  // namespace wordwarp::sync
