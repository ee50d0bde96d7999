#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/inputs.hpp"
#include "sync/communicator.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// How the ranks divide the files that they index. Every rank holds the same division.
///
/// A share ends between two files, or inside plain text between two words of one sentence. There
/// the next segment can go on with the document, and no token or sentence changes.
class RankShares {
 public:
  /// Collective.
  RankShares(std::span<const std::string> paths, const IndexOptions& options,
             const Context& context);

  /// Every folder's table of metadata, and then the rank's own files. Empty if it has no share.
  [[nodiscard]] std::vector<io::FilePart> files_of(int rank) const;
  [[nodiscard]] bool has_share(int rank) const { return cuts_[rank] != cuts_[rank + 1]; }
  [[nodiscard]] std::size_t tables() const { return tables_.size(); }

  /// Gives the rank's share to a neighbour. Another rank must have a share.
  void give_away(int rank);
  void give_all_to_first();

 private:
  struct Cut {
    std::uint64_t file = 0;
    std::uint64_t byte = 0;
    auto operator<=>(const Cut&) const = default;
  };

  [[nodiscard]] Cut find_cut(std::uint64_t bytes_before, const Context& context) const;
  void keep_unreadable_parts_whole(const TextOptions& options, const Context& context);

  std::vector<io::FilePart> files_;
  std::vector<io::FilePart> tables_;
  /// Where each rank's share starts, and then where the last one ends.
  std::vector<Cut> cuts_;
};

}  // namespace wordwarp::concord
