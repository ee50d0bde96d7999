#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/inputs.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/text_options.hpp"

/// Cutting files among readers, so that between them they find the tokens that one reader would.
namespace wordwarp::text {

/// Where the shards meet, as places in the files laid end to end: one more than `shards`, from 0.
/// A cut inside a file lies just after a token, and holds only if `is_plain_utf8` for all its
/// parts.
std::vector<std::uint64_t> cut_shards(std::span<const io::FilePart> files, std::size_t shards,
                                      const Context& context);

/// Moves the cuts inside a file to its end.
void keep_whole(std::span<const io::FilePart> files, const std::string& path,
                std::span<std::uint64_t> cuts);

std::vector<io::FilePart> parts_between(std::span<const io::FilePart> files, base::Stretch cuts);

/// Whether the part is plain text that needs no decoding. Any other file can be understood only
/// from its start.
bool is_plain_utf8(const io::FilePart& part, const TextOptions& options, const Context& context);

}  // namespace wordwarp::text
