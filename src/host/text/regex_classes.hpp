#pragma once

#include <string>
#include <string_view>

namespace wordwarp::text {

/// Rewrites a pattern so that `\w`, `\d`, `[:alpha:]` and the like cover every script. RE2 keeps
/// them to ASCII, which no linguist means.
std::string with_unicode_classes(std::string_view pattern);

}  // namespace wordwarp::text
