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
  /// An optional file of word vectors in the treebank's language, which help with unknown words.
  std::string vectors_file;
  /// The treebank's name, for `Tagger::source`. Empty takes the names of its files.
  std::string source;
  std::uint64_t seed = 1;
};

void declare_tagger_training(Options& options, TaggerOptions& tagger);

/// F1 scores from 0 to 1. On a treebank's own tokens, F1 is simply the fraction that is right.
struct TagScores {
  /// The score for cutting the text into words.
  double words = 0;
  double upos = 0;
  /// These two are empty if the treebank has no XPOS tags, or no lemmas.
  std::optional<double> xpos;
  std::optional<double> lemmas;
};

/// The result of `Tagger::evaluate`.
struct TaggerScores {
  std::uint64_t words = 0;
  /// The scores when the tagger is given the treebank's own tokens.
  TagScores on_tokens;
  /// The scores when the tagger cuts each sentence's raw text itself, as a paragraph of its own.
  TagScores on_text;
  std::string backend;
};

/// How much `Tagger::write_conllu` wrote, and which back end tagged it.
struct TaggedText {
  std::uint64_t tokens = 0;
  std::uint64_t sentences = 0;
  std::string backend;
};

/// Cuts text into words as a treebank does, and gives them its tags and lemmas. To tag a corpus
/// while it is read, set `TextOptions::tagger`. Immutable; copies share the data.
class Tagger {
 public:
  /// Trains a tagger on CoNLL-U files, in which every word must have a UPOS tag.
  static Tagger train(std::span<const std::string> treebanks, const TaggerOptions& options = {},
                      const Context& context = {});
  /// Loads a tagger by the path of its file, or by the name of a language that `install` has set
  /// up.
  static Tagger load(const std::string& name, const Context& context = {});
  /// Writes the tagger. The caller commits the file.
  void save(OutputFile& file) const;

  /// The names of the languages that `install` knows.
  static std::vector<std::string> languages();
  /// Trains the tagger that a language's name will stand for, and returns its path in the cache.
  /// With no treebanks it downloads one with the program `curl`, and reports its licence. Throws
  /// `UsageError` for an unknown language.
  static std::string install(const std::string& name, std::span<const std::string> treebanks = {},
                             const TaggerOptions& options = {}, const Context& context = {});

  /// Describes what the tagger was trained on: the treebank, its size and any vectors.
  [[nodiscard]] const std::string& source() const;

  /// Tags the text under `paths`, which are as for `Corpus::read`, and gives it to `sink` as
  /// CoNLL-U. Text that brings its own tokens keeps them. Throws `InputError` if there are no
  /// words.
  TaggedText write_conllu(std::span<const std::string> paths, const TextOptions& options,
                          const std::function<void(std::string_view)>& sink,
                          const Placement& placement = {}, const Context& context = {}) const;
  /// Scores the tagger against CoNLL-U files.
  [[nodiscard]] TaggerScores evaluate(std::span<const std::string> treebanks,
                                      const Placement& placement = {},
                                      const Context& context = {}) const;

 private:
  explicit Tagger(std::shared_ptr<const tagger::Model> model) : model_(std::move(model)) {}
  std::shared_ptr<const tagger::Model> model_;
};

/// Returns the note, for a table's method, that lemmas and tags came from a tagger with that
/// `Tagger::source`. An empty source gives an empty note.
std::string describe_tagging(const std::string& source);

}  // namespace wordwarp
