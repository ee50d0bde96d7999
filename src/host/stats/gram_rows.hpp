#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <queue>
#include <vector>

#include "io/spool.hpp"
#include "stats/gram_counts.hpp"
#include "stats/list_data.hpp"

namespace wordwarp::stats {

/// The rows of a list of n-grams. Grams arrive in the alphabet's order, and nearly all are rare. So
/// each low value of the sorting column has a shelf of its own, which needs no sort, and only the
/// few frequent grams are sorted.
class GramRows final : public Rows {
 public:
  static constexpr std::uint64_t kRare = 16;

  /// Records that are ready for their shelves.
  struct Sifted {
    /// Entry 0 has the frequent grams, and the others the values from `kRare` down to 1.
    std::array<std::vector<std::uint64_t>, kRare + 1> shelves;
    /// How many grams would be rows with no limit.
    std::uint64_t listed = 0;
  };

  GramRows(std::shared_ptr<const Lexicon> lexicon, const GramCode& code,
           const base::RecordFilter& filter, std::uint64_t memory_bytes, std::uint64_t tokens,
           const Context& context);

  [[nodiscard]] std::uint64_t min_count() const { return filter_.min_count; }
  /// Whether `min_count` alone decides which listed grams are rows, whatever their documents.
  [[nodiscard]] bool is_decided_by_count() const { return filter_.min_groups <= 1; }
  /// A gram that occurs less often can no longer become a row. Threads may ask during `add`.
  [[nodiscard]] std::uint64_t least_useful_count() const;
  /// What a gram's value must exceed to become a row. The other ranks adopt the floor of rank 0.
  [[nodiscard]] std::uint64_t floor() const { return floor_; }
  void adopt_floor(std::uint64_t floor) { floor_ = floor; }

  /// Appends the records that may become rows. Threads may call it at once, and during `add`.
  void sift(std::span<const std::uint64_t> records, Sifted& sifted) const;
  /// Records must be added in the order of their keys.
  void add(const Sifted& sifted);
  void add(std::span<const std::uint64_t> records);

  /// Returns the number of rows, whatever the limit.
  std::uint64_t finish();

  [[nodiscard]] RowBlock fetch(base::Stretch rows) const override;

 private:
  /// Records in memory or on disk. A gram that occurs once needs only its key.
  struct Shelf {
    std::size_t stride;
    std::unique_ptr<io::Spool> spool;

    [[nodiscard]] std::uint64_t size() const { return spool->size() / (8 * stride); }
  };

  [[nodiscard]] std::uint64_t value_of(const std::uint64_t* record) const;
  [[nodiscard]] bool is_listed(const std::uint64_t* key) const;
  void raise_floor(std::uint64_t value, std::uint64_t times);
  [[nodiscard]] base::WordList spell(std::span<const std::uint32_t> ids) const;

  std::shared_ptr<const Lexicon> lexicon_;
  GramCode code_;
  std::size_t words_;
  base::RecordFilter filter_;
  double tokens_;
  std::vector<Shelf> shelves_;
  std::vector<std::uint64_t> frequent_;
  std::uint64_t size_ = 0;
  /// Under a limit: the values of the best rows so far, and what a later gram must exceed.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> best_;
  std::atomic<std::uint64_t> floor_ = 0;
};

}  // namespace wordwarp::stats
