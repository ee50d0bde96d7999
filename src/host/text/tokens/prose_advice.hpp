#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// Which options would suit a sample of text better, if it is prose that nobody has tokenised.
std::optional<std::string> prose_advice(std::string_view sample, const TextOptions& options);

}  // namespace wordwarp::text
