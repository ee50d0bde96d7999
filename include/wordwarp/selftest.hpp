#pragma once

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/output_file.hpp"

namespace wordwarp {

/// Checks every kernel on this machine against plain code on the CPU, and writes a line for each to
/// `sink`. It tests all GPUs unless the placement names some. Returns whether every check passed.
bool run_selftest(Placement placement, const TextSink& sink, const Context& context = {});

}  // namespace wordwarp
