#include "wordwarp/options.hpp"

#include "text/option_names.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/phrases.hpp"

namespace wordwarp {

void declare_corpus(Options& options, CorpusOptions& corpus) {
  options.section("Vocabulary");
  options.integer("--min-count", corpus.min_count, 0, UINT64_MAX, "Leave out rarer words");
  options.integer("--max-vocab", corpus.max_vocabulary, 1, UINT64_MAX,
                  "Keep only so many of the most frequent words");
  options.text("--read-vocab", "FILE", corpus.vocabulary_file,
               "Take the words and counts from `word count` lines");
  declare_documents(options, corpus.text);
  options.choice("--layer", corpus.layer, text::layer_names(),
                 "What to train on, in annotated text");
  options.size("--memory", corpus.memory_bytes,
               "Word ids past this size go to a temporary file [128M]");
}

void declare_phrases(Options& options, PhraseOptions& phrases) {
  options.section("Phrases");
  options.choice("--scoring", phrases.score,
                 {{"word2phrase", PhraseScore::kWord2phrase}, {"npmi", PhraseScore::kNpmi}},
                 "How a pair is scored");
  const auto set_thresholds = [&phrases](const std::string& typed) {
    phrases.thresholds.clear();
    for (const std::string& item : split_at_commas(typed))
      phrases.thresholds.push_back(parse_real("each of --threshold", item));
  };
  options.custom("--threshold", "X,X", set_thresholds,
                 "To pass, in each pass [100, or 0.5 for npmi]");
  options.integer("--min-count", phrases.min_count, 0, UINT64_MAX,
                  "Never join rarer words or pairs");
  options.text("--joiner", "TEXT", phrases.joiner, "Between a phrase's words [_]");
  declare_documents(options, phrases.text);
  options.choice("--layer", phrases.layer, text::layer_names(), "What to join, in annotated text");
  options.size("--memory", phrases.memory_bytes, "For word ids, and again for counting [512M]");
}

}  // namespace wordwarp
