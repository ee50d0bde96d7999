#pragma once

#include <optional>

#include "io/inputs.hpp"
#include "text/reading/reading_log.hpp"

namespace wordwarp::text {

/// Poppler's program. Its licence is the GPL, so it is only ever run, and never linked or shipped.
inline constexpr const char* kPdfProgram = "pdftotext";

/// Returns a PDF's text as UTF-8. If there is none to be had, it throws for a file that was named
/// directly, and logs a file in a folder as skipped.
std::optional<io::ByteStream> read_pdf(io::Input input, ReadingLog& log);

/// Whether the warning says that a PDF was skipped for want of `kPdfProgram`, and that program has
/// since been installed.
bool may_read_pdf_now(std::string_view warning);

}  // namespace wordwarp::text
