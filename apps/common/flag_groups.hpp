#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/flags.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/text_options.hpp"

/// Flags that several commands share.
namespace wordwarp::cli {

template <typename Value>
using Names = std::vector<std::pair<std::string, Value>>;

template <typename Value>
std::string name_of(const Names<Value>& names, Value value) {
  for (const auto& [name, named] : names) {
    if (named == value) return name;
  }
  return {};
}

Names<Tokenization> tokenization_names();
Names<Backend> backend_names();

/// Empty names are of outputs that were not asked for.
void refuse_shared_outputs(const std::vector<std::string>& paths);

void declare_text_flags(Flags& flags, TextOptions& options);
void declare_device_flags(Flags& flags, Placement& placement);

}  // namespace wordwarp::cli
