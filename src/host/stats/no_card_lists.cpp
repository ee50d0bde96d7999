// Without CUDA no GPU is ever chosen, so neither of these is reached.

#include "stats/card_lists.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::stats {

CountedWords count_on_cards(const concord::Cards& /*cards*/, const WordJob& /*job*/,
                            const Context& /*context*/) {
  throw DeviceError(survey_gpus().obstacle);
}

std::uint64_t tally_on_cards(const concord::Cards& /*cards*/, const GramJob& /*job*/,
                             const Context& /*context*/, const sort::TallySink& /*sink*/) {
  throw DeviceError(survey_gpus().obstacle);
}

}  // namespace wordwarp::stats
