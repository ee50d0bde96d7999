#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/byte_stream.hpp"
#include "io/spool.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::io {

/// Whether the stream is a zip or a tar, by content. An office document does not count, though it
/// is a zip.
bool is_archive(ByteStream& stream);

/// The files of an archive that are not hidden, in the order in which a folder's would be read.
struct UnpackedArchive {
  struct Member {
    std::string path;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };
  std::vector<Member> members;
  std::shared_ptr<Spool> contents;
};

/// Copies all the members into a spool, since archives keep them in any order and cannot always
/// seek.
UnpackedArchive unpack_archive(ByteStream stream, const Context& context);

}  // namespace wordwarp::io
