#include "wordwarp/options.hpp"

#include <limits>

#include "wordwarp/devices.hpp"

namespace wordwarp {

void declare_placement(Options& options, Placement& placement) {
  options.section("Hardware");
  options.choice("--backend", placement.backend,
                 {{"auto", Backend::kAuto}, {"cpu", Backend::kCpu}, {"cuda", Backend::kCuda}},
                 "auto takes a GPU if one is named or the job is large");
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

}  // namespace wordwarp
