#pragma once

#include <optional>

#include "io/inputs.hpp"
#include "text/reading/reading_log.hpp"

namespace wordwarp::text {

/// Poppler's program. Its licence is the GPL, so it is only ever run, and never linked or shipped.
inline constexpr const char* kPdfProgram = "pdftotext";

/// The text layer, as UTF-8. Where there is none to be had it throws, or logs a file in a folder as
/// skipped.
std::optional<io::ByteStream> read_pdf(io::Input input, ReadingLog& log);

/// Whether a warning was of a PDF that went unread for want of a program which is now there.
bool may_read_pdf_now(std::string_view warning);

}  // namespace wordwarp::text
