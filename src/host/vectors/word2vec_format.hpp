#pragma once

#include "io/byte_stream.hpp"
#include "vectors/table.hpp"
#include "wordwarp/vectors.hpp"

/// A line `words dim`, then for each word: the word, a space, and its row as little-endian floats
/// or as decimal text. GloVe's is the text with no first line.
namespace wordwarp::vectors {

/// Reads no more than `limit` rows.
Table read_word2vec(io::ByteStream stream, std::uint64_t limit, const Context& context);

}  // namespace wordwarp::vectors
