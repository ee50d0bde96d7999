#pragma once

#include "io/byte_stream.hpp"
#include "vectors/table.hpp"
#include "wordwarp/vectors.hpp"

/// A line `words dim`, then for each word: the word, a space, and its row as little-endian floats
/// or as decimal text.
namespace wordwarp::vectors {

Table read_word2vec(io::ByteStream stream, const Context& context);

void write_word2vec(const Table& table, VectorFormat format, OutputFile& file,
                    const Context& context);

}  // namespace wordwarp::vectors
