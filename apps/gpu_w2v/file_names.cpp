#include "gpu_w2v/file_names.hpp"

#include <fmt/core.h>

#include <set>

#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

namespace fs = std::filesystem;

bool names_compression(const fs::path& path) {
  return std::set<std::string>{".gz", ".bz2", ".xz", ".zst", ".zip"}.contains(extension_of(path));
}

}  // namespace

std::string extension_of(const fs::path& path) { return text::to_lower(path.extension().string()); }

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

}  // namespace wordwarp::cli
