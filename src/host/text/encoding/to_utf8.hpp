#pragma once

#include <string>

#include "io/byte_stream.hpp"
#include "text/reading/reading_log.hpp"

namespace wordwarp::text {

/// Converts the input to valid UTF-8, and logs the bytes that it replaced. `is_named` says that the
/// user named `encoding`. Otherwise a BOM gave it, and a file that is largely in another is
/// refused. With no encoding, text is held back until there is enough to judge whether it is UTF-8
/// with a little damage, or what ICU's detector finds.
io::ByteStream to_utf8(io::ByteStream input, const std::string& encoding, bool is_named,
                       ReadingLog& log);

}  // namespace wordwarp::text
