#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "concord/lines.hpp"
#include "concord/search.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// The lines of hits in an index.
class HitLines final : public Lines {
 public:
  /// It starts with no hits.
  HitLines(Index index, std::size_t node_words, const std::string& locale, const Context& context);

  void set_hits(Hits hits) { hits_ = std::move(hits); }
  [[nodiscard]] const IndexData& index() const { return index_.data(); }
  /// From 0.
  [[nodiscard]] std::uint32_t rank_of_form(std::uint32_t form) const {
    const std::uint32_t type = index().type_of(form);
    return rank_of_type_.empty() ? type : rank_of_type_[type];
  }

  [[nodiscard]] std::uint64_t size() const override { return hits_.size(); }
  void keep(std::span<const std::uint64_t> rows) override;
  [[nodiscard]] std::uint64_t identity(std::uint64_t row) const override { return hits_[row]; }
  [[nodiscard]] std::uint64_t document(std::uint64_t row) const override {
    return index().document_at(hits_[row]).number;
  }
  [[nodiscard]] std::size_t node_words() const override { return node_words_; }
  [[nodiscard]] std::uint32_t ranks() const override { return index().types(); }
  void fetch_ranks(std::span<const std::uint64_t> rows, std::span<const int> offsets,
                   std::uint32_t* values) const override;
  [[nodiscard]] const Columns& columns() const override;
  void fill(std::uint64_t row, std::span<const std::uint64_t> upcoming, const LineRequest& request,
            Line& line) const override;

 private:
  void prefetch(std::span<const std::uint64_t> upcoming, std::uint64_t context) const;

  Index index_;
  std::size_t node_words_;
  std::vector<std::uint32_t> rank_of_type_;  ///< Empty for the root locale, in which ids are ranks.
  Hits hits_;
};

}  // namespace wordwarp::concord
