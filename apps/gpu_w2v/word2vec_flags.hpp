#pragma once

#include <string>
#include <vector>

#include "common/program.hpp"

/// The command lines of word2vec.c's programs, as ours. One with no `-train` passes unchanged,
/// and our own flags may be mixed in.
namespace wordwarp::cli {

Translation from_word2vec_flags(std::vector<std::string> arguments);
Translation from_word2phrase_flags(std::vector<std::string> arguments);

}  // namespace wordwarp::cli
