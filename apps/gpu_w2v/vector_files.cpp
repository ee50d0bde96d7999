#include "gpu_w2v/vector_files.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <limits>

#include "common/file_names.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {

void declare_load_flags(Options& flags, LoadOptions& options) {
  flags.integer("--limit", options.limit, 1, std::numeric_limits<std::uint32_t>::max(),
                "Read only the first words");
  flags.text("--vectors-encoding", "NAME", options.encoding, "Of the words, if it is not UTF-8");
}

void declare_rule_flag(Options& flags, AnalogyRule& rule) {
  flags.choice("--method", rule,
               {{"3cosadd", AnalogyRule::kAdd}, {"3cosmul", AnalogyRule::kMultiply}},
               "How an analogy's cosines are combined");
}

void VectorSource::declare(Options& flags) {
  flags.section("Vectors");
  flags.text("--vectors", "FILE", path, "Of word2vec, GloVe or fastText, compressed or not");
  declare_load_flags(flags, options);
}

Vectors VectorSource::load(const Context& context) const {
  if (path.empty()) throw UsageError("name a vector file with --vectors");
  return Vectors::load(path, options, context);
}

Names<std::optional<VectorFormat>> format_names() {
  return {{"word2vec", VectorFormat::kWord2vecBinary},
          {"text", VectorFormat::kWord2vecText},
          {"glove", VectorFormat::kGlove},
          {"fasttext", VectorFormat::kFastText},
          {"npy", VectorFormat::kNumpy},
          {"projector", VectorFormat::kProjector}};
}

std::string extension_for(VectorFormat format) {
  switch (format) {
    case VectorFormat::kWord2vecText:
      return ".vec";
    case VectorFormat::kGlove:
      return ".glove.txt";
    case VectorFormat::kNumpy:
      return ".npy";
    case VectorFormat::kProjector:
      return ".tsv";
    default:
      return ".bin";
  }
}

VectorFormat choose_format(const std::string& path, std::optional<VectorFormat> asked) {
  refuse_compressed_name(path);
  if (asked) return *asked;
  refuse_foreign_name(path, {".csv", ".json"}, "name it .bin, .vec or .npy, or give --format");
  const std::string extension = extension_of(path);
  for (const VectorFormat format :
       {VectorFormat::kWord2vecText, VectorFormat::kNumpy, VectorFormat::kProjector}) {
    if (extension == extension_for(format)) return format;
  }
  return extension == ".txt" ? VectorFormat::kWord2vecText : VectorFormat::kWord2vecBinary;
}

std::string words_path_for(const std::string& path, VectorFormat format) {
  std::error_code error;
  const bool is_stream =
      path == "-" || path == "/dev/stdout" || std::filesystem::is_other(path, error);
  if (is_stream || (format != VectorFormat::kNumpy && format != VectorFormat::kProjector))
    return {};
  const bool has_own = extension_of(path) == extension_for(format);
  return path.substr(0, path.size() - (has_own ? extension_for(format).size() : 0)) +
         (format == VectorFormat::kNumpy ? ".words.txt" : ".metadata.tsv");
}

VectorOutput::VectorOutput(const std::string& path, VectorFormat format,
                           std::span<const std::string> inputs)
    : format_(format), file_(path, inputs), words_path_(words_path_for(path, format)) {
  if (!words_path_.empty()) words_.emplace(words_path_, inputs);
}

void VectorOutput::save(const Vectors& vectors, const Context& context) {
  if (words_) {
    vectors.save_words(*words_);
    words_->sync();
  }
  vectors.save(file_, format_, context);
  file_.commit();
  if (!words_) return;
  words_->commit();
  tell(context, Severity::kInfo, "the words are in " + words_path_);
}

void save_clusters(const Vectors& vectors, std::span<const std::uint32_t> clusters,
                   OutputFile& file) {
  for (std::size_t id = 0; id < clusters.size(); ++id)
    file.write(fmt::format("{} {}\n", printable(vectors.word(id)), clusters[id]));
  file.commit();
}

}  // namespace wordwarp::cli
