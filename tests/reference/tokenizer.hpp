#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/text_options.hpp"

namespace wordwarp::reference {

using Sentences = std::vector<std::vector<std::string>>;

/// The sentences of one document that have words, found the slow way: all of it through ICU, in
/// UTF-16, a character at a time.
Sentences tokenize(std::string_view utf8, const TextOptions& options);

}  // namespace wordwarp::reference
