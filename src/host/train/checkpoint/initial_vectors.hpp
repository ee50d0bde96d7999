#pragma once

#include "train/engine.hpp"

namespace wordwarp::training {

/// Changes the job's first weights so that each word which the vectors have starts as it is there.
/// A fastText model also gives its n-grams, if they are hashed alike, and its output rows.
void start_from_vectors(const Job& job, const base::WordList& words, const Vectors& vectors);

}  // namespace wordwarp::training
