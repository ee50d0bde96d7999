#pragma once

#include <string>

namespace wordwarp::tagger {

/// A file's own path, or that of the tagger which `Tagger::install` made for a language's name.
std::string path_of_tagger(const std::string& name);

/// Whether `Tagger::install` has made one for the language.
bool is_installed(const std::string& language);

}  // namespace wordwarp::tagger
