#pragma once

#include "io/byte_stream.hpp"

namespace wordwarp::io {

/// Undoes gzip, bzip2, xz and zstd, which it knows by content. Other streams pass unchanged.
/// Reading throws at a failed checksum or a missing end.
ByteStream decompressed(ByteStream stream);

}  // namespace wordwarp::io
