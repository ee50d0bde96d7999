#pragma once

#include <cstdint>

#include "io/xlsx_plugin.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/output_file.hpp"

namespace wordwarp::io {

/// Writes the sheet to `sink` as an .xlsx file. It refuses more rows than Excel can open.
void write_spreadsheet(const Sheet& sheet, std::uint64_t rows, const TextSink& sink,
                       const Context& context);

}  // namespace wordwarp::io
