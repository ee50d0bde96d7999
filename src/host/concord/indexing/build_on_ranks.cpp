#include "concord/indexing/build_on_ranks.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "concord/indexing/rank_shares.hpp"
#include "concord/indexing/write_segment.hpp"
#include "corpus/vocabulary.hpp"
#include "io/container_growth.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

/// Returns null if this rank has no share. The shares change, and are read again, in two rare
/// cases: a share has no word, or an archive holds a table of metadata that the other ranks would
/// miss.
std::unique_ptr<SegmentDraft> read_own_share(std::span<const std::string> paths, RankShares& shares,
                                             const IndexOptions& options, bool keeps_warnings,
                                             const Context& context) {
  struct Outcome {
    bool lacks_words = false;
    bool hides_a_table = false;
    bool has_share = false;
  };
  const int rank = context.ranks->rank();
  while (true) {
    std::unique_ptr<SegmentDraft> draft;
    Outcome own;
    if (shares.has_share(rank)) {
      draft = std::make_unique<SegmentDraft>(shares.files_of(rank), options, keeps_warnings,
                                             text::ChunkReader::kDefaultChunkBytes, context);
      draft->read(nullptr);
      own = {draft->tokens() == 0, draft->tables() > shares.tables(), true};
    }
    const std::vector<Outcome> all = sync::gather_values(context, std::vector{own});
    const auto readers = std::ranges::count(all, true, &Outcome::has_share);
    if (readers == std::ranges::count(all, true, &Outcome::lacks_words))
      corpus::throw_no_words(paths);
    if (readers > 1 && std::ranges::any_of(all, &Outcome::hides_a_table)) {
      shares.give_all_to_first();
    } else if (std::ranges::any_of(all, &Outcome::lacks_words)) {
      shares.give_away(
          static_cast<int>(std::ranges::find(all, true, &Outcome::lacks_words) - all.begin()));
    } else {
      if (rank == 0 && readers < context.ranks->size()) {
        tell(context, Severity::kNote,
             fmt::format("only {} could be given text; only plain UTF-8 with no tagger is divided "
                         "within a file",
                         count_of(readers, "rank")));
      }
      return draft;
    }
  }
}

void write_first(SegmentDraft& draft, const std::string& path, const Sources& sources,
                 bool is_last) {
  OutputFile file = OutputFile::join(path);
  io::ContainerWriter writer(file, kIndexKind);
  SegmentWriter out(writer, nullptr);
  out.schema.sources = sources;
  draft.write(out, is_last);
  file.commit();
}

void write_later(SegmentDraft& draft, const std::string& path, const Sources& sources,
                 bool is_last) {
  const IndexData old(path);
  io::ContainerGrowth growth(old.file(), kIndexKind);
  SegmentWriter out(growth.writer(), &old);
  out.schema.sources = sources;
  draft.write(out, is_last);
  growth.commit();
}

}  // namespace

void build_on_ranks(std::span<const std::string> paths, OutputFile* file, bool has_old,
                    const IndexOptions& options, const Context& context, Sources sources) {
  sync::Communicator& ranks = *context.ranks;
  sources = sync::gather_values(context, std::vector{sources})[0];
  RankShares shares(paths, options, context);
  const std::string path = ranks.broadcast(file != nullptr ? file->share() : "");
  if (access(path.c_str(), W_OK) != 0)
    throw UsageError("the index must be in a folder that every rank sees under the same path");
  std::unique_ptr<SegmentDraft> draft =
      read_own_share(paths, shares, options, sources.files > 0, context);

  int writers_left = 0;
  for (int rank = 0; rank < ranks.size(); ++rank) writers_left += shares.has_share(rank) ? 1 : 0;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (!shares.has_share(rank)) continue;
    const bool is_last = --writers_left == 0;
    if (rank == ranks.rank()) {
      (has_old ? write_later : write_first)(*draft, path, sources, is_last);
      draft.reset();
    }
    has_old = true;
    ranks.all_gather({});
  }
}

}  // namespace wordwarp::concord
