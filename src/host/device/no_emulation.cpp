#include "device/emulation.hpp"

#include "wordwarp/devices.hpp"

namespace wordwarp {
namespace device {

void* emulated_function(std::string_view /*name*/) { return nullptr; }

}  // namespace device

std::optional<EmulatorCounts> emulator_counts() { return std::nullopt; }

}  // namespace wordwarp
