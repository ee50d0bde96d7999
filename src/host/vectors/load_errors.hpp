#pragma once

#include "wordwarp/error.hpp"

/// Python raises these as the kinds that gensim does.
namespace wordwarp::vectors {

class CutShortError : public InputError {
 public:
  using InputError::InputError;
};

class ClassifierError : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace wordwarp::vectors
