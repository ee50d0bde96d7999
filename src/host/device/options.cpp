#include "wordwarp/options.hpp"

#include <limits>

#include "wordwarp/devices.hpp"

namespace wordwarp {

void declare_placement(Options& options, Placement& placement) {
  options.section("Hardware");
  options.choice("--backend", placement.backend,
                 {{"auto", Backend::kAuto}, {"cpu", Backend::kCpu}, {"cuda", Backend::kCuda}},
                 "auto takes a GPU if one is named or it would be faster");
  const auto set_devices = [&placement](const std::string& typed) {
    placement.all_devices = typed == "all";
    placement.devices.clear();
    if (placement.all_devices) return;
    for (const std::string& id : split_at_commas(typed)) {
      placement.devices.push_back(static_cast<int>(parse_integer(
          "each of --devices, unless it is \"all\",", id, 0, std::numeric_limits<short>::max())));
    }
  };
  options.custom("--devices", "0,1|all", set_devices, "The GPUs to use");
}

void declare_gpu_memory(Options& options, std::optional<std::uint64_t>& bytes) {
  options.section("Hardware");
  options.size("--gpu-memory", bytes, "Use at most this of each GPU; larger jobs go in parts");
}

}  // namespace wordwarp
