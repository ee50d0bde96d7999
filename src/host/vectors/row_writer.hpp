#pragma once

#include "vectors/table.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::vectors {

/// Every format but fastText's: a header or none, and then row after row.
void write_rows(const Table& table, VectorFormat format, OutputFile& file, const Context& context);

}  // namespace wordwarp::vectors
