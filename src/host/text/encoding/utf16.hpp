#pragma once

#include <cstdint>
#include <string_view>

#include "io/byte_stream.hpp"

namespace wordwarp::text {

enum class CodeUnits : std::uint8_t { kBytes, kUtf16Little, kUtf16Big };

/// Where 8-bit text gives way to a file in UTF-16 that was joined on; else the size.
std::size_t find_utf16_bom(std::string_view bytes);

/// Tells the units from a BOM, or else from where the zero bytes of spaces and line ends fall.
CodeUnits detect_code_units(std::string_view head);

/// Turns UTF-16 into UTF-8 and leaves bytes alone. A BOM in mid-stream, as `cat` leaves one,
/// changes the units from there on. A bad unit becomes a byte that UTF-8 does not allow.
io::ByteStream narrow_utf16(io::ByteStream input, CodeUnits first_units);

}  // namespace wordwarp::text
