#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "tagger/scorer.hpp"
#include "tagger/word_cache.hpp"
#include "text/reading/chunk.hpp"
#include "text/tokens/tokenizer.hpp"

namespace wordwarp::tagger {

/// A model on the back end that was chosen for it. Threads share it.
class Tagging {
 public:
  Tagging(std::shared_ptr<const Model> model, const Placement& placement, const Context& context);
  /// Null if the options name no tagger.
  static std::unique_ptr<Tagging> of(const TextOptions& options, const Placement& placement,
                                     const Context& context);

  [[nodiscard]] const Model& model() const { return *model_; }
  /// The back end that tagged. It is "cpu" if a GPU failed on the way.
  [[nodiscard]] std::string backend() const {
    return on_gpu_ && !has_failed_ ? gpu_backend_name() : "cpu";
  }

 private:
  friend class Annotator;

  /// Falls back to the CPU. Call it from a catch block: it rethrows the error if the user insisted
  /// on a GPU.
  void give_up_gpu(std::string_view cause);

  std::shared_ptr<const Model> model_;
  const Context* context_;
  bool insists_on_gpu_;
  ScorerFactory on_gpu_;
  std::atomic<bool> has_failed_ = false;
};

/// Cuts chunks into words and tags them. Each thread needs its own.
class Annotator {
 public:
  Annotator(Tagging& tagging, SentenceUnit sentences);

  /// Turns all of the chunk's text into given tokens, with a lemma, a `pos` and an `xpos`. Tokens
  /// that were given already keep their edges, their sentences and their other layers.
  void annotate(text::Chunk& chunk);

 private:
  static constexpr std::uint32_t kNoLabels = UINT32_MAX;

  void cut_text(const text::Chunk& chunk, std::size_t begin, std::size_t end);
  void mark_sentences(std::string_view text);
  void arrange_stretches();
  void score();
  void label(text::GivenToken& given, std::uint32_t word, Tags tags,
             const text::Labels& old_labels);
  void write_labels(text::Chunk& chunk);

  Tagging* tagging_;
  SentenceUnit sentences_;
  std::unique_ptr<WordCache> cache_;
  std::unique_ptr<Scorer> scorer_;
  std::size_t scored_words_ = 0;

  text::Tokenizer by_spaces_{{}};
  std::vector<text::Token> runs_;
  std::vector<std::uint32_t> run_numbers_;
  /// Until the labels are written, `first_label` is among the chunk's old ones.
  std::vector<text::GivenToken> given_;
  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> tokens_;
  std::vector<Stretch> stretches_;
  std::vector<Tags> tags_;
  text::Labels labels_;
  std::uint32_t chunks_ = 0;
  text::LayerId xpos_layer_ = 0;
  text::LayerId upos_layer_ = 0;
};

}  // namespace wordwarp::tagger
