#include "device/emulation.hpp"

namespace wordwarp::device {

std::optional<EmulatorCounts> emulator_counts() { return std::nullopt; }

}  // namespace wordwarp::device
