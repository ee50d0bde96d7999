#include "device/emulation.hpp"

namespace wordwarp::device {

std::optional<EmulatorCounts> emulator_counts() { return std::nullopt; }

void* emulated_function(std::string_view /*name*/) { return nullptr; }

}  // namespace wordwarp::device
