#pragma once

#include <span>
#include <string>

#include "corpus/corpus_data.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::corpus {

/// Reads a corpus on all the ranks, each of which must call it. Each rank reads a part of the
/// bytes, where they can be split, and all agree on the vocabulary. Ids are then dealt out, so that
/// each rank holds an equal stretch of the very stream that one process would have read.
CorpusData read_shard(std::span<const std::string> paths, const CorpusOptions& options,
                      sync::Communicator& ranks, const Context& context);

}  // namespace wordwarp::corpus
