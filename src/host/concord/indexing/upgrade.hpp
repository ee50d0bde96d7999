#pragma once

#include "concord/index/index_data.hpp"
#include "wordwarp/output_file.hpp"

namespace wordwarp::concord {

/// Writes an index of version 1 as one of today's, which can grow. Version 1 did not store what
/// ends a sentence, so the caller says. The caller commits the file.
void write_upgraded(const IndexData& old, SentenceUnit sentences, OutputFile& file);

}  // namespace wordwarp::concord
