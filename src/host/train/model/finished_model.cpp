#include "train/model/finished_model.hpp"

#include <algorithm>
#include <memory>

#include "corpus/corpus_data.hpp"
#include "train/model/workload.hpp"
#include "vectors/table.hpp"

namespace wordwarp::training {
namespace {

std::shared_ptr<vectors::Table> table_of_words(const base::WordList& words) {
  auto table = std::make_shared<vectors::Table>();
  for (std::size_t id = 0; id < words.size(); ++id) table->words.intern(words[id]);
  return table;
}

/// A word's blocks side by side. With no negatives they are the tree's nodes, with the root last
/// as fastText has it.
base::Matrix output_rows(Weights& weights, const Layout& layout, std::size_t words,
                         const TrainOptions& options) {
  const std::size_t blocks = output_blocks(options);
  base::Matrix rows(words, blocks * options.dim);
  for (std::size_t row = 0; row < (options.negative > 0 ? words : words - 1); ++row) {
    for (std::size_t block = 0; block < blocks; ++block) {
      std::ranges::copy(options.negative > 0 ? layout.word_output(weights, row, block)
                                             : layout.node_output(weights, words - 2 - row, block),
                        &rows.row(row)[block * options.dim]);
    }
  }
  return rows;
}

}  // namespace

std::shared_ptr<vectors::Table> describe_model(const corpus::Vocabulary& vocabulary,
                                               std::uint64_t tokens, const TrainOptions& options) {
  std::shared_ptr<vectors::Table> table = table_of_words(vocabulary.words);
  table->origin = {.counts = vocabulary.counts,
                   .tokens = tokens,
                   .cbow = !predicts_by_pairs(options),
                   .window = options.window,
                   .negative = options.negative,
                   .epochs = options.epochs,
                   .sample = options.sample};
  return table;
}

void hand_over(Weights weights, const Layout& layout, const Corpus& corpus,
               const TrainOptions& options, const Context& context, TrainResult& result) {
  std::shared_ptr<vectors::Table> output;
  if (options.keep_output) {
    output = table_of_words(corpus.data().vocabulary.words);
    output->rows = output_rows(weights, layout, corpus.vocabulary_size(), options);
    if (options.negative > 0) result.output_vectors = Vectors(output);
  }
  weights.output = {};

  const std::shared_ptr<vectors::Table> table =
      describe_model(corpus.data().vocabulary, corpus.tokens(), options);
  if (!has_position_blocks(options)) table->origin.output = output;
  if (options.subwords) {
    vectors::Subwords subwords{
        *options.subwords, std::move(weights.input), {}, layout.bucket_rows()};
    for (std::uint32_t word = 0; word < corpus.vocabulary_size(); ++word)
      subwords.word_rows.push_back(layout.own_row(word));
    table->rows = subwords.compose_all(table->words.words(), context);
    table->subwords = std::move(subwords);
  } else {
    table->rows = std::move(weights.input);
  }
  result.vectors = Vectors(table);
}

}  // namespace wordwarp::training
