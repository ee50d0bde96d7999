#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>
#include <string>

#include "wordwarp/devices.hpp"
#include "wordwarp/machine.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::cli {

using Json = nlohmann::ordered_json;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Every option's value, under its name with underscores.
inline Json settings_of(const Options& options) {
  Json settings = Json::object();
  for (const Option& option : options.all()) {
    std::string key = option.name;
    std::ranges::replace(key, '-', '_');
    std::visit(
        [&]<typename Value>(const Value& value) {
          settings[key] = nullptr;
          if constexpr (!std::is_same_v<Value, std::monostate>) settings[key] = value;
        },
        option.value());
  }
  return settings;
}

/// Adds the facts that end every --report. The emulator's counts are those since `before`.
inline void add_process_facts(Json& report, const EmulatorCounts& before = {}) {
  report["processor"] = processor_name();
  report["peak_memory_bytes"] = peak_memory_bytes();
  if (const auto counts = emulator_counts()) {
    report["emulator"] = {{"launches", counts->launches - before.launches},
                          {"cublas_calls", counts->cublas_calls - before.cublas_calls},
                          {"nccl_calls", counts->nccl_calls - before.nccl_calls},
                          {"bytes_to_device", counts->bytes_to_device - before.bytes_to_device},
                          {"bytes_to_host", counts->bytes_to_host - before.bytes_to_host},
                          {"allocations", counts->allocations - before.allocations},
                          {"syncs", counts->syncs - before.syncs}};
  }
}

/// Invalid UTF-8 is replaced, so that an odd file name does not make the report fail.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wordwarp::cli
