#include "concord/index/alphabet.hpp"

#include "text/collation.hpp"

namespace wordwarp::concord {

Alphabet::Alphabet(const IndexData& index, const std::string& locale, const Context& context)
    : index_(&index), name_("types in " + locale) {
  const auto type = [&](std::size_t id) { return index.type(static_cast<std::uint32_t>(id)); };
  ranks_ = index.memo().recall<std::vector<std::uint32_t>>(name_, [&] {
    return locale.empty() ? index.type_ranks()
                          : text::collation_ranks(index.types(), type, locale, context);
  });
}

std::vector<std::uint32_t> Alphabet::ranks_of_forms() const {
  std::vector<std::uint32_t> ranks(index_->forms());
  for (std::uint32_t form = 0; form < ranks.size(); ++form) ranks[form] = rank_of_form(form);
  return ranks;
}

}  // namespace wordwarp::concord
