#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wordwarp::cli {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// "ptbr" for ptbr.txt.gz; a folder's whole name; "vectors" for a pipe.
std::string stem_of(const std::string& corpus);

/// For an output, since nothing is written compressed.
void refuse_compressed_name(const std::string& path);

/// Empty names are of outputs that were not asked for.
void refuse_shared_outputs(const std::vector<std::string>& paths);

}  // namespace wordwarp::cli
