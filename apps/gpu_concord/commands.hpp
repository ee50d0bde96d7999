#pragma once

#include "common/program.hpp"

namespace wordwarp::cli {

CommandEntry kwic_command();
CommandEntry info_command();
CommandEntry index_command();
CommandEntry verify_command();
CommandEntry sort_command();
CommandEntry freq_command();
CommandEntry ngrams_command();
CommandEntry collocates_command();
CommandEntry keywords_command();
CommandEntry dispersion_command();
CommandEntry serve_command();

}  // namespace wordwarp::cli
