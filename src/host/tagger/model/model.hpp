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
  /// Checks every byte.
  static std::shared_ptr<const Model> load(const std::string& path, const Context& context);
  void save(OutputFile& file) const;

  /// Fills in the tagset from the members above it.
  void prepare();

  /// Whose treebank it was, and how large.
  std::string source;
  std::vector<std::string> upos_names;
  /// For each of those, the most frequent first. Empty stands for none.
  std::vector<std::vector<std::string>> xpos_names;
  Lexicon lexicon;
  /// These two are for the UPOS.
  Weights word_weights;
  Weights pair_weights;
  Weights xpos_weights;
  Weights cut_weights;
  std::vector<std::uint32_t> sure_cuts;
  /// Of forms in lower case.
  Rewriter contractions;
  Rewriter lemmas;

  Tagset tagset{};
  /// The same for two files only if they hold the same model. It is empty until one was loaded.
  std::string digest;
};

}  // namespace wordwarp::tagger
