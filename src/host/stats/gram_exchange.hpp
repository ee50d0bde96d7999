#pragma once

#include <span>
#include <vector>

#include "sort/tally_slice.hpp"
#include "stats/gram_rows.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::stats {

/// Adds up the n-grams that the ranks have counted, each in its own share of the text.
///
/// Records come in the order of their keys. Whenever a rank has many waiting, all ranks meet for a
/// round. They divide among themselves the keys that every rank has got past. Each adds up its
/// part, and sends rank 0 the sums that may become rows. So no rank holds more than a round's
/// records.
class GramExchange {
 public:
  /// Collective. `own` is the job that tallies this rank's share. Only rank 0's `rows` are filled.
  GramExchange(const sort::TallyJob& own, GramRows& rows, const Context& context);

  /// One thread at a time may call it.
  void add(std::span<const std::uint64_t> records);
  /// Collective.
  void finish();

 private:
  /// Returns false, having done nothing, once no rank has any record left.
  bool run_round(bool has_ended);
  /// For each rank, the last key of its part. Empty if there is no record left.
  std::vector<std::uint64_t> agree_on_parts(bool has_ended);
  void pass_on(std::span<const std::uint64_t> sums);

  sync::Communicator* ranks_;
  GramRows* rows_;
  std::size_t words_;
  std::size_t stride_;
  /// Each rank's job.
  std::vector<sort::TallyJob> jobs_;
  sort::TallySlice slice_;
  std::vector<std::uint64_t> waiting_;
};

}  // namespace wordwarp::stats
