#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/byte_stream.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

inline constexpr std::size_t kDetectionBytes = std::size_t{16} << 10;

/// The format that the options name, else the one that the file's name or first bytes show.
InputFormat detect_format(const std::string& name, std::string_view head,
                          const TextOptions& options);

/// Detects docx, EPUB and PDF, which must be known before decoding. Any other file gives `kAuto`.
InputFormat detect_binary_format(io::ByteStream& bytes, const TextOptions& options);

/// Whether a line gives a subtitle's times, such as "00:01:02,000 --> 00:01:04,500".
bool is_cue_timing(std::string_view line);

/// Whether a file of that name in a folder describes the others.
bool is_metadata_table(const std::string& name);

/// ICU's name for the encoding that markup declares. It is empty for those that are detected
/// anyway, since a file that was saved again keeps its old declaration.
std::string declared_encoding(std::string_view head);

/// Where `_TAG` starts in a token of tagged text; else the token's size.
std::size_t find_tag(std::string_view token);

}  // namespace wordwarp::text
