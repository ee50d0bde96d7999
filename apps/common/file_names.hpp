#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace wordwarp::cli {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// "ptbr" for ptbr.txt.gz; a folder's whole name; "vectors" for a pipe.
std::string stem_of(const std::string& corpus);

/// For an output, since nothing is written compressed.
void refuse_compressed_name(const std::string& path);

/// For an output whose format was not asked for. `others` are more extensions that it cannot be.
void refuse_foreign_name(const std::string& path, std::initializer_list<std::string_view> others,
                         std::string_view advice);

/// Whether the file is in one of those paths that are folders, at any depth.
bool lies_inside(const std::string& file, std::span<const std::string> paths);

/// Empty names are of outputs that were not asked for.
void refuse_shared_outputs(const std::vector<std::string>& paths);

}  // namespace wordwarp::cli
