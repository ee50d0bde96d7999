#include "meaning/index_text.hpp"

#include <array>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/token_id.hpp"
#include "corpus/vocabulary.hpp"

namespace wordwarp::meaning {
namespace {

constexpr std::uint32_t kLeftOut = base::kSentenceStart - 1;

/// Keeps the tokens that have a number. `start` carries a sentence's start over those that do not.
template <typename NumberOf>
std::span<std::uint32_t> renumber(std::span<std::uint32_t> tokens, std::uint32_t& start,
                                  const NumberOf& number_of) {
  std::size_t kept = 0;
  for (const std::uint32_t token : tokens) {
    start |= token & base::kSentenceStart;
    const std::uint32_t number = number_of(base::word_of(token));
    if (number != kLeftOut) tokens[kept++] = number | std::exchange(start, 0);
  }
  return tokens.first(kept);
}

}  // namespace

IndexWords::IndexWords(const Index& index, const ListOptions& options, base::WordTable& words,
                       const Context& context, const std::function<bool(std::string_view)>& keeps)
    : index_(index), lexicon_(stats::Lexicon::of(index.data(), options, context)) {
  std::vector<std::uint32_t> of_word(lexicon_->size(), kLeftOut);
  for (std::uint32_t id = 0; id < of_word.size(); ++id) {
    const std::string_view word = lexicon_->words()[id];
    if (!word.empty() && (!keeps || keeps(word))) of_word[id] = words.intern(word);
  }
  for (const std::uint32_t id : lexicon_->ids()) numbers_.push_back(of_word[id]);
}

void IndexWords::for_each_block(base::Stretch positions,
                                const std::function<void(std::span<std::uint32_t>)>& visit) const {
  std::vector<std::uint32_t> block;
  std::uint32_t start = base::kSentenceStart;
  for (std::uint64_t first = positions.begin; first < positions.end; first += block.size()) {
    block.resize(std::min<std::uint64_t>(positions.end - first, 1 << 16));
    lexicon_->look_up(first, numbers_.data(), std::span(block));
    for (std::size_t i = 0; i < block.size(); ++i)
      block[i] |= index_.data().starts_sentence(first + i) ? base::kSentenceStart : 0;
    visit(renumber(block, start, std::identity()));
    lexicon_->note_scanned(block.size());
  }
}

std::vector<std::uint64_t> count_words(std::span<const Passage> passages, std::size_t words,
                                       const Context& context) {
  std::vector<std::uint64_t> counts(words);
  for (const auto& [source, positions] : passages) {
    source->for_each_block(positions, [&](std::span<const std::uint32_t> tokens) {
      base::throw_if_cancelled(context);
      for (const std::uint32_t token : tokens) ++counts[base::word_of(token)];
    });
  }
  return counts;
}

Corpus corpus_of(std::span<const Passage> passages, const base::WordList& words,
                 std::uint64_t min_count, const Context& context) {
  const auto data = std::make_shared<corpus::CorpusData>();
  data->options.min_count = std::max<std::uint64_t>(min_count, 1);
  data->vocabulary =
      corpus::choose_vocabulary(words, count_words(passages, words.size(), context), data->options,
                                std::array<std::string, 1>{"the text"});
  base::WordTable kept;
  for (std::size_t id = 0; id < data->vocabulary.counts.size(); ++id)
    kept.intern(data->vocabulary.words[id]);
  std::vector<std::uint32_t> ranks(words.size());
  for (std::size_t id = 0; id < words.size(); ++id)
    ranks[id] = kept.find(words[id]).value_or(kLeftOut);

  data->storage = std::make_unique<io::Spool>(data->options.memory_bytes, context.temp_directory);
  std::uint32_t start = 0;
  for (const auto& [source, positions] : passages) {
    data->tokens_read += positions.size();
    source->for_each_block(positions, [&](std::span<std::uint32_t> tokens) {
      base::throw_if_cancelled(context);
      data->storage->append(
          base::bytes_of(renumber(tokens, start, [&](std::uint32_t id) { return ranks[id]; })));
    });
  }
  data->ids = base::values_in<std::uint32_t>(data->storage->seal(data->storage->size()));
  data->shard = corpus::Shard::whole(data->ids.size());
  return Corpus(data);
}

}  // namespace wordwarp::meaning
