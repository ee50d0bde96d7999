#pragma once

#include <string>
#include <string_view>

namespace wordwarp::text {

/// The character of one of HTML 4's entities, such as "eacute"; empty if it is none.
std::string named_entity(const std::string& name);

/// Replaces named entities and numeric references. Any other ampersand stays.
std::string replace_entities(std::string_view text);

}  // namespace wordwarp::text
