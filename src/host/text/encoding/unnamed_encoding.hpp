#pragma once

#include <memory>

#include "io/byte_stream.hpp"
#include "text/reading/reading_log.hpp"

namespace wordwarp::text {

enum class Presumption : std::uint8_t {
  kNone,       ///< The bytes decide.
  kUtf8,       ///< A BOM says so; a file that is largely something else is refused.
  kForcedUtf8  ///< The user says so; any number of bad bytes is replaced.
};

/// Gives valid UTF-8 from UTF-8 with a little damage, or from what ICU's detector finds. From the
/// first byte above ASCII, text is held back until there is enough to judge.
std::unique_ptr<io::ByteSource> read_unnamed_encoding(io::ByteStream input, Presumption presumption,
                                                      ReadingLog& log);

}  // namespace wordwarp::text
