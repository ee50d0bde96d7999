#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tagger/model/lexicon.hpp"
#include "tagger/model/rewriter.hpp"
#include "tagger/model/weights.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/output_file.hpp"

namespace wordwarp::tagger {

/// All that was learnt from a treebank. docs/formats.md describes its file.
struct Model {
  /// Loads a model, and verifies all its checksums.
  static std::shared_ptr<const Model> load(const std::string& path, const Context& context);
  void save(OutputFile& file) const;

  /// Fills in `tagset` from the stored members.
  void prepare();

  /// Whose treebank it was, and how large.
  std::string source;
  std::vector<std::string> upos_names;
  /// For each UPOS, its XPOS tags, the most frequent first. An empty name stands for no XPOS.
  std::vector<std::vector<std::string>> xpos_names;
  Lexicon lexicon;
  /// These two choose the UPOS.
  Weights word_weights;
  Weights pair_weights;
  Weights xpos_weights;
  Weights cut_weights;
  std::vector<std::uint32_t> sure_cuts;
  /// Splits a token in lower case into the words that it stands for.
  Rewriter contractions;
  Rewriter lemmas;

  Tagset tagset{};
  /// A hash that is the same for two files only if they hold the same model. It is empty unless the
  /// model was loaded from a file.
  std::string digest;
};

}  // namespace wordwarp::tagger
