#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/stretch.hpp"
#include "concord/index/index_data.hpp"
#include "concord/query/filter.hpp"

namespace wordwarp::concord {

/// Some of the tokens of an index: whole documents, or parts of them.
class Subcorpus {
 public:
  /// Holds the tokens that fit the filter, or all tokens if the filter is empty.
  Subcorpus(const IndexData& index, std::string_view filter, const Context& context);

  /// Keeps the tokens that fit the filter.
  void narrow(std::string_view filter, const Context& context);
  /// Keeps the tokens inside the stretches, and cuts the parts at the stretches' edges.
  void narrow(const Stretches& kept, const Context& context);
  /// Keeps the tokens in regions of that name, and cuts the parts at the regions' edges. An empty
  /// name changes nothing.
  void cut_at(const std::string& region, const Context& context);
  /// Replaces the subcorpus with the rest of the corpus.
  void invert();

  /// The parts are in order. Each lies in one document, whose number it has, and none is empty.
  [[nodiscard]] const std::vector<Document>& parts() const { return parts_; }
  /// Returns an empty part if the position lies outside the subcorpus.
  [[nodiscard]] Document part_at(std::uint64_t position) const;

  struct Share {
    std::uint64_t document;
    base::Stretch places;
  };
  /// For each document that has tokens in the subcorpus, the places of those tokens.
  [[nodiscard]] std::vector<Share> documents() const;
  [[nodiscard]] std::uint64_t tokens() const { return tokens_before_.back(); }
  /// Whether it is every document, uncut.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  /// Two subcorpora have the same digest only if they have the same parts.
  [[nodiscard]] std::string digest() const;
  [[nodiscard]] bool overlaps(base::Stretch positions) const;
  /// Calls `visit(document's number, positions)` for what lies between two *places*, which count
  /// its tokens as if it were the whole corpus.
  template <typename Visit>
  void for_each(base::Stretch places, const Visit& visit) const {
    for (std::size_t i =
             std::ranges::upper_bound(tokens_before_, places.begin) - tokens_before_.begin() - 1;
         i < parts_.size() && tokens_before_[i] < places.end; ++i) {
      const base::Stretch own = places.within({tokens_before_[i], tokens_before_[i + 1]});
      const std::uint64_t shift = parts_[i].begin - tokens_before_[i];
      visit(parts_[i].number, base::Stretch{own.begin + shift, own.end + shift});
    }
  }

 private:
  void keep(const Stretches& kept);
  void count_tokens();

  const IndexData* index_;
  std::vector<Document> parts_;
  std::vector<std::uint64_t> tokens_before_;
  bool is_whole_ = true;
};

}  // namespace wordwarp::concord
