#include "wordwarp/train.hpp"

#include "corpus/corpus_data.hpp"
#include "sync/communicator.hpp"
#include "train/checkpoint/start.hpp"
#include "train/choose_engine.hpp"
#include "train/options.hpp"
#include "train/run/driver.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {

void check(const TrainOptions& options) {
  check_options(options);
  training::gpus_for(options, false, {});
}

void check_checkpoints(const TrainOptions& options, const CorpusOptions& reading,
                       const Context& context) {
  training::check_cluster(options, context);
  training::check_start(options, reading, context);
}

void check_memory(const Corpus& corpus, const TrainOptions& options, const Context& context) {
  training::require_memory(options, corpus.vocabulary_size(), 0, context);
}

TrainResult train(const Corpus& corpus, const TrainOptions& options, const Context& context) {
  check_options(options);
  training::check_cluster(options, context);
  check_memory(corpus, options, context);
  const corpus::Shard& shard = corpus.data().shard;
  const sync::Communicator* ranks = sync::ranks_of(context);
  const base::Stretch all{0, shard.all_ids};
  if (shard.own != (ranks == nullptr ? all : all.part(ranks->rank(), ranks->size())))
    throw UsageError("a corpus must be read and trained by the same cluster, or by none");
  if (options.sync == Sync::kDownpour && ranks == nullptr)
    tell(context, Severity::kNote, "--sync downpour is ignored, as there is only one rank");
  return training::run_training(corpus, options, context, training::start_engine);
}

}  // namespace wordwarp
