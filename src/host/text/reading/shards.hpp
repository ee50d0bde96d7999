#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/inputs.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/text_options.hpp"

/// Cutting files among readers, so that between them they find the tokens that one reader would.
namespace wordwarp::text {

/// Returns the `shards + 1` edges of the shards, as offsets in the files laid end to end. A cut
/// inside a file lies just after a token, and may be used only if all the file's parts pass
/// `is_plain_utf8`.
std::vector<std::uint64_t> cut_shards(std::span<const io::FilePart> files, std::size_t shards,
                                      const Context& context);

/// Moves the cuts that lie inside the file `path` to that file's end.
void keep_whole(std::span<const io::FilePart> files, const std::string& path,
                std::span<std::uint64_t> cuts);

std::vector<io::FilePart> parts_between(std::span<const io::FilePart> files, base::Stretch cuts);

/// Whether the part is plain text that needs no decoding. Any other file can be understood only
/// from its start.
bool is_plain_utf8(const io::FilePart& part, const TextOptions& options, const Context& context);

}  // namespace wordwarp::text
