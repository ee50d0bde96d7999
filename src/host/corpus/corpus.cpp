#include "wordwarp/corpus.hpp"

#include <fmt/core.h>

#include "corpus/read_corpus.hpp"
#include "corpus/read_shard.hpp"
#include "corpus/vocabulary_file.hpp"

namespace wordwarp {

Corpus Corpus::read(std::span<const std::string> paths, const CorpusOptions& options,
                    const Context& context) {
  CorpusOptions complete = options;
  if (!options.vocabulary_file.empty())
    complete.known =
        std::make_shared<corpus::Vocabulary>(corpus::read_vocabulary_file(options, context));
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
std::uint64_t Corpus::text_bytes() const { return data_->text_bytes; }

void Corpus::save_vocabulary(OutputFile& file) const {
  for (std::size_t id = 0; id < vocabulary_size(); ++id) {
    file.write(fmt::format("{} {}\n", word(id), count(id)));
  }
}

}  // namespace wordwarp
