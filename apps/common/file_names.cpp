#include "common/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "common/console.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

namespace fs = std::filesystem;

bool names_compression(const fs::path& path) {
  return std::set<std::string>{".gz", ".bz2", ".xz", ".zst", ".zip"}.contains(extension_of(path));
}

}  // namespace

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

std::string stem_of(const std::string& corpus) {
  std::error_code error;
  fs::path name = fs::path(corpus).filename();
  if (corpus == "-" || corpus.starts_with("/dev/") || corpus.starts_with("/proc/")) {
    name.clear();
  } else if (fs::is_directory(corpus, error)) {
    name = fs::canonical(corpus, error).filename();
  } else {
    name = (names_compression(name) ? name.stem() : name).stem();
  }
  return name.empty() ? "vectors" : name.string();
}

void refuse_compressed_name(const std::string& path) {
  if (!names_compression(path)) return;
  throw UsageError(
      fmt::format("cannot write {} files; leave that off the name, or write to - and pipe it on",
                  extension_of(path)));
}

void refuse_foreign_name(const std::string& path, std::initializer_list<std::string_view> others,
                         std::string_view advice) {
  refuse_compressed_name(path);
  const std::set<std::string_view> foreign{
      ".arrow",   ".doc",         ".docx",   ".dta",    ".epub", ".feather", ".gguf",  ".gif",
      ".h5",      ".hdf5",        ".jpeg",   ".jpg",    ".npz",  ".ods",     ".odt",   ".onnx",
      ".parquet", ".pdf",         ".pickle", ".pkl",    ".png",  ".pth",     ".rdata", ".rds",
      ".rtf",     ".safetensors", ".sav",    ".sqlite", ".xls",  ".xlsx"};
  const std::string extension = extension_of(path);
  if (foreign.contains(extension) || std::ranges::count(others, extension) > 0)
    throw UsageError(fmt::format("cannot write {} files; {}", extension, advice));
}

std::optional<LineFormat> choose_line_format(std::optional<LineFormat> asked,
                                             const std::string& output) {
  if (output == "-" && prints_to_a_person()) {
    if (asked == LineFormat::kXlsx)
      throw UsageError("a spreadsheet is not for a terminal; name a file with --output");
    return asked.value_or(LineFormat::kText);
  }
  const std::optional<LineFormat> format = asked ? asked : line_format_for(output);
  if (!format)
    refuse_foreign_name(output, {".json", ".xml"},
                        "name it .xlsx, .csv, .tsv, .jsonl, .html or .svg, or give --format");
  return format;
}

bool lies_inside(const std::string& file, std::span<const std::string> paths) {
  std::error_code error;
  const fs::path own = fs::weakly_canonical(fs::absolute(file), error);
  return file != "-" && std::ranges::any_of(paths, [&](const std::string& path) {
           const fs::path folder = fs::canonical(path, error);
           return fs::is_directory(folder, error) &&
                  std::ranges::mismatch(folder, own).in1 == folder.end();
         });
}

void refuse_shared_outputs(const std::vector<std::string>& paths) {
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    if (path.empty() || path == "/dev/null") continue;
    std::error_code error;
    const fs::path file =
        path == "-" ? fs::path(path) : fs::weakly_canonical(fs::absolute(path), error);
    if (error || seen.insert(file).second) continue;
    throw UsageError("two outputs go to " + (path == "-" ? "standard output" : path) +
                     "; give each a file of its own");
  }
}

}  // namespace wordwarp::cli
