#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/stretch.hpp"
#include "concord/index_data.hpp"
#include "concord/query/syntax.hpp"

namespace wordwarp::concord {

/// Some documents of an index, in order. None is empty.
class Subcorpus {
 public:
  /// Those that fit a filter; with none, all.
  Subcorpus(const IndexData& index, std::string_view filter, const Context& context);

  /// Keeps those that fit.
  void narrow(std::string_view filter, const Context& context);
  void narrow(const Condition& condition, const QueryText& source, const Context& context);
  /// Takes all the others in their place.
  void invert();

  [[nodiscard]] const std::vector<Document>& documents() const { return documents_; }
  [[nodiscard]] std::uint64_t tokens() const { return tokens_before_.back(); }
  [[nodiscard]] bool overlaps(base::Stretch positions) const;
  /// Where a position inside it would be if it were the whole corpus.
  [[nodiscard]] std::uint64_t place_of(std::uint64_t position) const;

  /// Calls `visit(document's number, positions)` for what lies between two such places.
  template <typename Visit>
  void for_each(base::Stretch places, const Visit& visit) const {
    for (std::size_t i =
             std::ranges::upper_bound(tokens_before_, places.begin) - tokens_before_.begin() - 1;
         i < documents_.size() && tokens_before_[i] < places.end; ++i) {
      const base::Stretch own = places.within({tokens_before_[i], tokens_before_[i + 1]});
      const std::uint64_t shift = documents_[i].begin - tokens_before_[i];
      visit(documents_[i].number, base::Stretch{own.begin + shift, own.end + shift});
    }
  }

 private:
  void count_tokens();

  const IndexData* index_;
  std::vector<Document> documents_;
  std::vector<std::uint64_t> tokens_before_;
};

}  // namespace wordwarp::concord
