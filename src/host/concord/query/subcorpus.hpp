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
  /// Those that fit a filter; with none, all.
  Subcorpus(const IndexData& index, std::string_view filter, const Context& context);

  /// Keeps those that fit.
  void narrow(std::string_view filter, const Context& context);
  /// Keeps those inside the stretches, and cuts its parts where they end.
  void narrow(const Stretches& kept, const Context& context);
  /// Keeps what lies in regions of that name, and cuts its parts where they end. With no name, it
  /// stays as it is.
  void cut_at(const std::string& region, const Context& context);
  /// Takes all the others in their place.
  void invert();

  /// In order. Each lies in one document, whose number it has, and none is empty.
  [[nodiscard]] const std::vector<Document>& parts() const { return parts_; }
  /// An empty one if the position lies outside.
  [[nodiscard]] Document part_at(std::uint64_t position) const;

  struct Share {
    std::uint64_t document;
    base::Stretch places;
  };
  /// What it has of each document that it has anything of.
  [[nodiscard]] std::vector<Share> documents() const;
  [[nodiscard]] std::uint64_t tokens() const { return tokens_before_.back(); }
  /// Whether it is every document, uncut.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  /// The same only for subcorpora with the same parts.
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
