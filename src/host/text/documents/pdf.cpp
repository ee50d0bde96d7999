#include "text/documents/pdf.hpp"

#include <utility>

#include "io/filter_program.hpp"
#include "text/encoding/decode.hpp"
#include "text/encoding/to_utf8.hpp"

namespace wordwarp::text {
namespace {

constexpr std::string_view kWantsProgram =
    "a PDF, which takes the program pdftotext; install poppler-utils";

struct Pages {
  std::uint64_t all = 0;
  std::uint64_t blank = 0;
};

/// A form feed ends each page.
Pages count_pages(io::ByteStream text) {
  Pages pages;
  bool has_text = false;
  for (std::string_view seen; !(seen = text.peek(1 << 16)).empty(); text.skip(seen.size())) {
    for (const char byte : seen) {
      has_text = has_text || static_cast<unsigned char>(byte) > ' ';
      if (byte != '\f') continue;
      ++pages.all;
      pages.blank += std::exchange(has_text, false) ? 0 : 1;
    }
  }
  pages.all += has_text ? 1 : 0;
  return pages;
}

}  // namespace

std::optional<io::ByteStream> read_pdf(io::Input input, ReadingLog& log) {
  const std::string name = input.stream.name();
  const auto give_up = [&](std::string_view what) {
    refuse_or_skip(name, input.named_directly, what, log);
    return std::nullopt;
  };
  const std::optional<std::string> program = io::find_program(kPdfProgram);
  if (!program) return give_up(kWantsProgram);
  const std::shared_ptr<io::Spool> text = io::run_filter(
      {*program, "-q", "-enc", "UTF-8", "-", "-"}, std::move(input.stream), log.context());
  if (!text)
    return give_up("a PDF that pdftotext cannot read; it may be damaged or need a password");
  const Pages pages = count_pages(io::open_spooled(name, text, 0, text->size()));
  if (pages.blank == pages.all) return give_up("a PDF with no text layer; run OCR on it first");
  if (4 * pages.blank > pages.all) {
    log.add({Severity::kWarning, "over a quarter of the pages of ",
             " have no text layer; if they are scans, run OCR first"},
            name);
  }
  return to_utf8(io::open_spooled(name, text, 0, text->size()), "UTF-8", true, log);
}

bool may_read_pdf_now(std::string_view warning) {
  return warning.find(kWantsProgram) != std::string_view::npos && io::find_program(kPdfProgram);
}

}  // namespace wordwarp::text
