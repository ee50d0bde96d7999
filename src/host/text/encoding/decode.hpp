#pragma once

#include <optional>
#include <string>

#include "io/inputs.hpp"
#include "text/reading/reading_log.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::text {

/// The input as valid UTF-8 with no leading BOM. A file that is not text is an error if it was
/// named directly; otherwise it is logged, and nothing is returned. A BOM overrides `encoding`.
/// A part of a file is taken to be plain UTF-8.
std::optional<io::ByteStream> decode(io::Input input, const std::string& encoding, ReadingLog& log);

/// Opens one file, perhaps compressed, and decodes it likewise.
io::ByteStream open_text_file(const std::string& path, const std::string& encoding,
                              ReadingLog& log);

/// Handles a file that gives no text: throws if the user named it directly, and otherwise logs it
/// as skipped.
void refuse_or_skip(const std::string& file, bool named_directly, std::string_view what_it_is,
                    ReadingLog& log);

}  // namespace wordwarp::text
