#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/output_file.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp {

namespace tagger {
struct Model;
}

class Options;

struct TaggerOptions {
  /// Word vectors of the treebank's language.
  std::string vectors_file;
  /// Whose treebank it is. Empty is the names of its files.
  std::string source;
  std::uint64_t seed = 1;
};

void declare_tagger_training(Options& options, TaggerOptions& tagger);

/// Each is an F1 from 0 to 1, which on a treebank's own tokens is the share that is right.
struct TagScores {
  double words = 0;
  double upos = 0;
  /// None if the treebank has none.
  std::optional<double> xpos;
  std::optional<double> lemmas;
};

struct TaggerScores {
  std::uint64_t words = 0;
  TagScores on_tokens;
  /// From each sentence's raw text, as a paragraph of its own.
  TagScores on_text;
  std::string backend;
};

struct TaggedText {
  std::uint64_t tokens = 0;
  std::uint64_t sentences = 0;
  std::string backend;
};

/// Cuts text into words as a treebank does, and gives them its tags and lemmas. To tag a corpus
/// while it is read, set `TextOptions::tagger`. Immutable; copies share the data.
class Tagger {
 public:
  /// From CoNLL-U files.
  static Tagger train(std::span<const std::string> treebanks, const TaggerOptions& options = {},
                      const Context& context = {});
  /// Takes a file, or a language that was installed.
  static Tagger load(const std::string& name, const Context& context = {});
  /// The caller commits the file.
  void save(OutputFile& file) const;

  static std::vector<std::string> languages();
  /// Trains the tagger that a language's name will stand for, and returns its path in the cache.
  /// With no treebanks it fetches one, with the program `curl`, and tells of its licence.
  static std::string install(const std::string& name, std::span<const std::string> treebanks = {},
                             const TaggerOptions& options = {}, const Context& context = {});

  /// What it was trained on.
  [[nodiscard]] const std::string& source() const;

  /// Paths are as for `Corpus::read`. Text that brings its own tokens keeps them.
  TaggedText write_conllu(std::span<const std::string> paths, const TextOptions& options,
                          const std::function<void(std::string_view)>& sink,
                          const Placement& placement = {}, const Context& context = {}) const;
  [[nodiscard]] TaggerScores evaluate(std::span<const std::string> treebanks,
                                      const Placement& placement = {},
                                      const Context& context = {}) const;

 private:
  explicit Tagger(std::shared_ptr<const tagger::Model> model) : model_(std::move(model)) {}
  std::shared_ptr<const tagger::Model> model_;
};

/// What a table says of the tags of a tagger with that source. It is empty for none.
std::string describe_tagging(const std::string& source);

}  // namespace wordwarp
