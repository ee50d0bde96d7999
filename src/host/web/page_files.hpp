#pragma once

#include <map>
#include <string_view>

namespace wordwarp::web {

/// The files of page/, by name. The build puts them into the program.
const std::map<std::string_view, std::string_view>& page_files();

}  // namespace wordwarp::web
