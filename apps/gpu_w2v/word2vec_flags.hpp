#pragma once

#include <string>
#include <vector>

#include "common/program.hpp"

/// Translates the command lines of word2vec.c's programs into ours. A command line with no `-train`
/// passes unchanged, and our own flags may be mixed in.
namespace wordwarp::cli {

Translation from_word2vec_flags(std::vector<std::string> arguments);
Translation from_word2phrase_flags(std::vector<std::string> arguments);

}  // namespace wordwarp::cli
