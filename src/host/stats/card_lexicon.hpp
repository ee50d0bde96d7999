#pragma once

#include "concord/resident/card.hpp"
#include "stats/lexicon.hpp"

namespace wordwarp::stats {

inline kernels::Words words_on(concord::Card& card, const Lexicon& lexicon) {
  return {card.values(lexicon.by_token()),
          card.table<std::uint32_t>(lexicon.name(), lexicon.ids().size(),
                                    [&] { return lexicon.ids(); }),
          lexicon.size()};
}

/// Null if every word is listed.
inline const std::uint32_t* unlisted_on(concord::Card& card, const Lexicon& lexicon) {
  return lexicon.lists_all() ? nullptr : card.table(lexicon.unlisted());
}

}  // namespace wordwarp::stats
