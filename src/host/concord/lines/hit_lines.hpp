#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "concord/index/alphabet.hpp"
#include "concord/lines/lines.hpp"
#include "concord/query/hits.hpp"
#include "wordwarp/index.hpp"
#include "wordwarp/tagger.hpp"

namespace wordwarp::concord {

struct Details;

/// The lines of hits in an index.
class HitLines final : public Lines {
 public:
  /// There are no hits until `set_hits`.
  HitLines(Index index, Alphabet alphabet)
      : index_(std::move(index)), alphabet_(std::move(alphabet)) {}

  void set_hits(Hits hits) { hits_ = std::move(hits); }
  [[nodiscard]] const Hits& hits() const { return hits_; }
  [[nodiscard]] std::string method() const override {
    return describe_tagging(index_.tagger_source());
  }
  /// Takes a sense for each hit that remains after any `keep`, and adds a column for them.
  void set_senses(std::vector<Sense> senses);
  /// Call this after any `set_senses`, since the details' columns come last.
  void set_details(std::shared_ptr<const Details> details);
  [[nodiscard]] const IndexData& index() const { return index_.data(); }
  Hits take_hits() { return std::move(hits_); }

  [[nodiscard]] std::uint64_t size() const override { return hits_.size(); }
  void keep(std::span<const std::uint64_t> rows) override;
  [[nodiscard]] std::uint64_t identity(std::uint64_t row) const override {
    return hits_.starts[row];
  }
  [[nodiscard]] std::uint64_t document(std::uint64_t row) const override {
    return index().document_at(hits_.starts[row]).number;
  }
  [[nodiscard]] Sense sense(std::uint64_t row) const override { return senses_[row]; }
  [[nodiscard]] std::size_t node_words() const override { return hits_.longest; }
  [[nodiscard]] std::uint32_t ranks() const override { return index().types(); }
  void fetch_ranks(std::span<const std::uint64_t> rows, std::span<const int> offsets,
                   std::uint32_t* values) const override;
  [[nodiscard]] std::function<std::uint32_t(std::uint64_t)> named_ranks(
      const SortKey& key) const override;
  [[nodiscard]] const Columns& columns() const override { return columns_; }
  void fill(std::uint64_t row, std::span<const std::uint64_t> upcoming, const LineRequest& request,
            Line& line) const override;

 private:
  void prefetch(std::span<const std::uint64_t> upcoming, std::uint64_t context) const;

  Index index_;
  Alphabet alphabet_;
  Hits hits_;
  std::vector<Sense> senses_;
  std::shared_ptr<const Details> details_;
  Columns columns_{{"document", "position", "left", "node", "right"}, 2, 3, 4, {1}};
};

}  // namespace wordwarp::concord
