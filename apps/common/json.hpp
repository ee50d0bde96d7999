#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

#include "base/machine.hpp"
#include "device/emulation.hpp"

namespace wordwarp::cli {

using Json = nlohmann::ordered_json;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// What every --report ends with.
inline void add_process_facts(Json& report) {
  report["processor"] = base::processor_name();
  report["peak_memory_bytes"] = base::peak_memory_bytes();
  if (const auto counts = device::emulator_counts()) {
    report["emulator"] = {{"launches", counts->launches},
                          {"cublas_calls", counts->cublas_calls},
                          {"nccl_calls", counts->nccl_calls},
                          {"bytes_to_device", counts->bytes_to_device},
                          {"bytes_to_host", counts->bytes_to_host},
                          {"allocations", counts->allocations},
                          {"syncs", counts->syncs}};
  }
}

/// A file's name need not be UTF-8, and that must not cost the report.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wordwarp::cli
