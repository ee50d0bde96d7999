#pragma once

#include <memory>
#include <string>

#include "concord/lines/lines.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

/// The rows of a concordance that another tool exported.
std::unique_ptr<Lines> read_lines_file(const std::string& path, const LinesFileOptions& options,
                                       const std::string& locale, const Context& context);

}  // namespace wordwarp::concord
