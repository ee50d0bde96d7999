#pragma once

#include <string>

#include "io/byte_stream.hpp"
#include "text/reading/reading_log.hpp"

namespace wordwarp::text {

/// Gives valid UTF-8, and logs the bytes that it replaced. An encoding that nobody named is a
/// BOM's, and a file that is largely in another is refused. With none, the file is UTF-8 with a
/// little damage, or what ICU's detector finds, and text is held back until there is enough to
/// judge.
io::ByteStream to_utf8(io::ByteStream input, const std::string& encoding, bool is_named,
                       ReadingLog& log);

}  // namespace wordwarp::text
