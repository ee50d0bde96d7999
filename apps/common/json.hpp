#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace wordwarp::cli {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8, and that must not cost the report.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wordwarp::cli
