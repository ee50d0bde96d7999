#pragma once

#include <string>

namespace wordwarp::cli {

/// Starts $BROWSER or, on a desktop, the user's own browser. Returns whether there was one.
bool open_in_browser(std::string address);

}  // namespace wordwarp::cli
