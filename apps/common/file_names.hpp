#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wordwarp/requests.hpp"

namespace wordwarp::cli {

/// Returns the extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Returns "ptbr" for ptbr.txt.gz, the whole name for a folder, and "vectors" for a pipe.
std::string stem_of(const std::string& corpus);

/// Throws if an output's name implies compression, since nothing is written compressed.
void refuse_compressed_name(const std::string& path);

/// Throws if the name implies a format that is never written, or has an extension in `others`.
void refuse_foreign_name(const std::string& path, std::initializer_list<std::string_view> others,
                         std::string_view advice);

/// Returns the format that was asked for, else text on a terminal, else what the output's name
/// implies, if anything. Throws if the output cannot take that format.
std::optional<LineFormat> choose_line_format(std::optional<LineFormat> asked,
                                             const std::string& output);

/// Whether `file` lies, at any depth, in one of the folders among `paths`.
bool lies_inside(const std::string& file, std::span<const std::string> paths);

/// Throws if two outputs go to the same file. Empty names and /dev/null are skipped.
void refuse_shared_outputs(const std::vector<std::string>& paths);

}  // namespace wordwarp::cli
