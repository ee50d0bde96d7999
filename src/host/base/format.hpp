#pragma once

#include <string>

namespace wordwarp::base {

/// The system's text for an errno value.
std::string describe_errno(int error);

}  // namespace wordwarp::base
