#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "text/documents/format_reader.hpp"

namespace wordwarp::text {

/// Whether a column or field of that name usually holds the text.
bool is_usual_text_name(std::string_view name);

/// The one that the options name, else the one with the most usual name, else the one that holds
/// the most bytes in a sample.
std::size_t choose_text_column(const std::string& file, std::span<const std::string> names,
                               std::span<const std::size_t> bytes, const FormatSetting& setting);

}  // namespace wordwarp::text
