#pragma once

#include <string>
#include <vector>

#include "base/names.hpp"
#include "common/flags.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/text_options.hpp"

/// Flags that several commands share.
namespace wordwarp::cli {

using base::name_of;
using base::Names;

Names<Backend> backend_names();

/// Empty names are of outputs that were not asked for.
void refuse_shared_outputs(const std::vector<std::string>& paths);

void declare_text_flags(Flags& flags, TextOptions& options);
/// Those, and how to find the text in structured files.
void declare_corpus_flags(Flags& flags, TextOptions& options);
void declare_layer_flag(Flags& flags, Layer& layer, const std::string& help);
void declare_device_flags(Flags& flags, Placement& placement);

}  // namespace wordwarp::cli
