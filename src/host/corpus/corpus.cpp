#include "wordwarp/corpus.hpp"

#include <fmt/core.h>

#include <array>

#include "corpus/read_corpus.hpp"
#include "corpus/read_shard.hpp"
#include "corpus/vocabulary.hpp"
#include "corpus/vocabulary_file.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

CorpusOptions with_vocabulary_read(CorpusOptions options, const Context& context) {
  if (!options.vocabulary_file.empty()) {
    options.known =
        std::make_shared<corpus::Vocabulary>(corpus::read_vocabulary_file(options, context));
    options.fixed_vocabulary = true;
  }
  if (options.fixed_vocabulary && !options.known)
    throw UsageError("a fixed vocabulary needs a checkpoint's corpus_options()");
  return options;
}

}  // namespace

CorpusBuilder::CorpusBuilder(const CorpusOptions& options, const Context& context)
    : options_(with_vocabulary_read(options, context)),
      context_(context),
      draft_(std::make_unique<corpus::Draft>(options_, context_)) {}

CorpusBuilder::~CorpusBuilder() = default;

void CorpusBuilder::add_sentence(std::span<const std::string_view> tokens) {
  draft_->add_sentence(tokens);
}

Corpus CorpusBuilder::finish() && {
  const corpus::Vocabulary counted = draft_->count_words();
  const base::WordList& words = counted.words;
  for (std::size_t id = 0; id < words.size(); ++id) {
    if (!text::is_utf8(words[id]))
      throw InputError(fmt::format("the token \"{}\" is not UTF-8", printable(words[id])));
  }
  const std::array<std::string, 1> name{"the sentences"};
  return Corpus(std::make_shared<corpus::CorpusData>(
      draft_->finish(corpus::choose_vocabulary(words, counted.counts, options_, name))));
}

Corpus Corpus::read(std::span<const std::string> paths, const CorpusOptions& options,
                    const Context& context) {
  const CorpusOptions complete = with_vocabulary_read(options, context);
  sync::Communicator* ranks = sync::ranks_of(context);
  return Corpus(std::make_shared<corpus::CorpusData>(
      ranks != nullptr ? corpus::read_shard(paths, complete, *ranks, context)
                       : corpus::read_corpus(paths, complete, context)));
}

std::size_t Corpus::vocabulary_size() const { return data_->vocabulary.counts.size(); }
std::string_view Corpus::word(std::size_t id) const { return data_->vocabulary.words[id]; }
std::uint64_t Corpus::count(std::size_t id) const { return data_->vocabulary.counts[id]; }
std::uint64_t Corpus::tokens() const { return data_->tokens_read; }
std::uint64_t Corpus::tokens_in_vocabulary() const { return data_->shard.all_ids; }
std::uint64_t Corpus::sentences() const { return count_sentences({}); }
std::uint64_t Corpus::count_sentences(const Context& context) const {
  return corpus::count_sentences(*data_, context);
}
std::uint64_t Corpus::text_bytes() const { return data_->text_bytes; }

void Corpus::save_vocabulary(OutputFile& file) const {
  for (std::size_t id = 0; id < vocabulary_size(); ++id) {
    file.write(fmt::format("{} {}\n", word(id), count(id)));
  }
}

}  // namespace wordwarp
