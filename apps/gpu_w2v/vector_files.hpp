#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wordwarp/neighbours.hpp"
#include "wordwarp/options.hpp"

/// The flags and the files of commands that read or write vectors.
namespace wordwarp::cli {

void declare_load_flags(Options& flags, LoadOptions& options);
void declare_rule_flag(Options& flags, AnalogyRule& rule);

/// `--vectors` and how to read it.
struct VectorSource {
  std::string path;
  LoadOptions options;

  void declare(Options& flags);
  [[nodiscard]] Vectors load(const Context& context) const;
};

Names<std::optional<VectorFormat>> format_names();
std::string extension_for(VectorFormat format);
/// The format that was asked for, or else that of the name's extension. Refuses a compressed name.
VectorFormat choose_format(const std::string& path, std::optional<VectorFormat> asked = {});
/// Returns the file for the words if the format holds only numbers, and otherwise "".
std::string words_path_for(const std::string& path, VectorFormat format);

/// A vector file, and its file of words if it needs one.
class VectorOutput {
 public:
  VectorOutput(const std::string& path, VectorFormat format, std::span<const std::string> inputs);

  [[nodiscard]] OutputFile& file() { return file_; }
  /// Writes and commits.
  void save(const Vectors& vectors, const Context& context);

 private:
  VectorFormat format_;
  OutputFile file_;
  std::string words_path_;
  std::optional<OutputFile> words_;
};

/// Writes `word cluster` lines, and commits.
void save_clusters(const Vectors& vectors, std::span<const std::uint32_t> clusters,
                   OutputFile& file);

}  // namespace wordwarp::cli
