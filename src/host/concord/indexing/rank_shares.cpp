#include "concord/indexing/rank_shares.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "text/documents/detect.hpp"
#include "text/reading/shards.hpp"

namespace wordwarp::concord {
namespace {

std::string pack_files(std::span<const std::string> paths, const std::string& named_table,
                       const Context& context) {
  base::Packer listing;
  listing.value(io::can_be_read_again(paths));
  for (const io::FilePart& file : io::list_files(paths, context)) {
    // The table that --metadata names is read on its own.
    if (std::error_code error; std::filesystem::equivalent(file.path, named_table, error)) continue;
    listing.values(file.path).value(file.named_directly).value(file.file_size);
  }
  return listing.take();
}

/// Finds a safe place to cut soon after `offset`: the start of a lower-case word that lies beyond
/// the look-ahead of any earlier stop. `SentenceFinder` looks as far as the first word with an
/// ASCII letter, or 16 words.
std::optional<std::uint64_t> inside_sentence(io::FilePart file, std::uint64_t offset,
                                             const Context& context) {
  static const RE2 form(R"((?: [a-z]+|(?: \p{Ll}+){17}) (\p{Ll}))");
  file.bytes.begin = offset;
  io::ByteStream stream = io::open_part(file, context);
  const std::string_view block = stream.peek(std::size_t{256} << 10);
  re2::StringPiece letter;
  if (!RE2::PartialMatch({block.data(), block.size()}, form, &letter)) return std::nullopt;
  return offset + (letter.data() - block.data());
}

}  // namespace

RankShares::RankShares(std::span<const std::string> paths, const IndexOptions& options,
                       const Context& context) {
  sync::Communicator& ranks = *context.ranks;
  const std::string bytes =
      ranks.broadcast(ranks.rank() == 0 ? pack_files(paths, options.metadata, context) : "");
  base::Unpacker listing(bytes);
  const bool has_no_pipe = listing.value<bool>();
  base::Stretch all;
  while (!listing.is_done()) {
    const io::FilePart file{std::string(listing.text()), listing.value<bool>(),
                            listing.value<std::uint64_t>()};
    const bool is_table = !file.named_directly && text::is_metadata_table(file.path);
    (is_table ? tables_ : files_).push_back(file);
    all.end += is_table ? 0 : file.file_size;
  }
  Cut own{files_.size()};
  if (ranks.rank() == 0) {
    own = {};
  } else if (has_no_pipe) {
    own = find_cut(all.part(ranks.rank(), ranks.size()).begin, context);
  }
  cuts_ = sync::gather_values(context, std::vector{own});
  cuts_.push_back({files_.size()});
  std::ranges::sort(cuts_);
  keep_unreadable_parts_whole(options.text, context);
}

RankShares::Cut RankShares::find_cut(std::uint64_t bytes_before, const Context& context) const {
  Cut cut{0, bytes_before};
  for (; cut.file < files_.size() && cut.byte >= files_[cut.file].file_size; ++cut.file)
    cut.byte -= files_[cut.file].file_size;
  if (cut.file == files_.size() || cut.byte == 0) return {cut.file};
  const std::optional<std::uint64_t> byte = inside_sentence(files_[cut.file], cut.byte, context);
  return byte ? Cut{cut.file, *byte} : Cut{cut.file + 1};
}

/// Only plain UTF-8 can be read from its middle. A cut in any other file moves to its nearer end.
void RankShares::keep_unreadable_parts_whole(const TextOptions& options, const Context& context) {
  base::Packer own;
  for (const io::FilePart& part : files_of(context.ranks->rank())) {
    if (!part.is_whole() && !text::is_plain_utf8(part, options, context)) own.values(part.path);
  }
  for (const std::string& each : context.ranks->all_gather(own.take())) {
    for (base::Unpacker paths(each); !paths.is_done();) {
      const std::string_view path = paths.text();
      for (Cut& cut : cuts_) {
        if (cut.byte > 0 && files_[cut.file].path == path)
          cut = {cut.file + (2 * cut.byte > files_[cut.file].file_size ? 1 : 0)};
      }
    }
  }
}

std::vector<io::FilePart> RankShares::files_of(int rank) const {
  if (!has_share(rank)) return {};
  std::vector<io::FilePart> own = tables_;
  const Cut end = cuts_[rank + 1];
  for (Cut at = cuts_[rank]; at < end; at = {at.file + 1}) {
    io::FilePart& part = own.emplace_back(files_[at.file]);
    part.bytes = {at.byte, at.file == end.file ? end.byte : part.file_size};
  }
  return own;
}

void RankShares::give_away(int rank) {
  const Cut begin = cuts_[rank];
  const Cut end = cuts_[rank + 1];
  if (begin != cuts_.front()) {
    std::ranges::replace(cuts_, begin, end);
  } else {
    std::ranges::replace(cuts_, end, begin);
  }
}

void RankShares::give_all_to_first() { std::fill(cuts_.begin() + 1, cuts_.end(), cuts_.back()); }

}  // namespace wordwarp::concord
