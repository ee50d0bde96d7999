#include "text/reading/sharded_reader.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "text/reading/shards.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::text {
namespace {

std::size_t count_shards(std::span<const io::FilePart> files, std::size_t chunk_bytes,
                         const Context& context) {
  constexpr std::size_t kLeastChunksInShard = 4;
  std::uint64_t bytes = 0;
  for (const io::FilePart& file : files) {
    if (file.named_directly && (file.file_size == 0 || !io::can_be_read_again({&file.path, 1})))
      return 1;
    bytes += file.bytes.size();
  }
  return std::clamp<std::uint64_t>(bytes / (kLeastChunksInShard * chunk_bytes), 1,
                                   thread_count(context));
}

/// Leaves no cut in a file that can be understood only from its start.
std::vector<std::uint64_t> find_cuts(std::span<const io::FilePart> files, std::size_t shards,
                                     const TextOptions& options, const Context& context) {
  std::vector<std::uint64_t> cuts = cut_shards(files, shards, context);
  std::vector<std::vector<std::string>> uncuttable(shards);
  base::parallel_for(shards, thread_count(context), [&](std::size_t shard, unsigned) {
    for (const io::FilePart& part : parts_between(files, {cuts[shard], cuts[shard + 1]})) {
      if (!part.is_whole() && !is_plain_utf8(part, options, context))
        uncuttable[shard].push_back(part.path);
    }
  });
  for (const std::vector<std::string>& paths : uncuttable) {
    for (const std::string& path : paths) keep_whole(files, path, cuts);
  }
  return cuts;
}

}  // namespace

ShardedReader::ShardedReader(std::span<const io::FilePart> files, const ReadingOptions& options,
                             const Context& context, std::size_t chunk_bytes)
    : context_(&context) {
  const std::size_t shards = count_shards(files, chunk_bytes, context);
  if (shards == 1) {
    add_shard(files, options, chunk_bytes);
    return;
  }
  const std::vector<std::uint64_t> cuts = find_cuts(files, shards, options.text, context);
  total_bytes_ = cuts.back();
  for (std::size_t i = 0; i < shards; ++i)
    add_shard(parts_between(files, {cuts[i], cuts[i + 1]}), options, chunk_bytes);
}

void ShardedReader::add_shard(std::span<const io::FilePart> parts, const ReadingOptions& options,
                              std::size_t chunk_bytes) {
  const std::size_t number = shards_.size();
  Shard& shard = shards_.emplace_back();
  shard.context = *context_;
  shard.context.on_progress = [this, &shard](const Progress& own) { hear_progress(shard, own); };
  shard.context.is_cancelled = [this, number] {
    return number >= first_stopped_ || (context_->is_cancelled && context_->is_cancelled());
  };
  // The others' messages wait in their logs, to come in the order of the files.
  shard.context.on_message = [this, number](Severity severity, std::string_view message) {
    if (number > 0) return;
    const std::scoped_lock lock(reporting_);
    tell(*context_, severity, message);
  };
  shard.reader = std::make_unique<ChunkReader>(parts, options, shard.context, chunk_bytes);
}

void ShardedReader::hear_progress(Shard& shard, Progress progress) {
  bytes_done_ += progress.done - std::exchange(shard.bytes_done, progress.done);
  if (shards_.size() > 1) progress.total = total_bytes_;
  const std::unique_lock lock(reporting_, std::try_to_lock);
  if (!lock || !context_->on_progress) return;
  progress.done = bytes_done_;
  context_->on_progress(progress);
}

std::optional<ChunkPlace> ShardedReader::next(unsigned thread, Chunk& chunk) {
  for (std::size_t step = 0; step < shards_.size(); ++step) {
    if (const auto place = next_of((thread + step) % shards_.size(), chunk)) return place;
  }
  return std::nullopt;
}

std::optional<ChunkPlace> ShardedReader::next_of(std::size_t number, Chunk& chunk) {
  Shard& shard = shards_[number];
  if (shard.has_ended) return std::nullopt;
  const std::scoped_lock lock(shard.turn);
  if (shard.has_ended || number >= first_stopped_) return std::nullopt;
  try {
    if (shard.reader->next_untold(chunk)) return ChunkPlace{number, shard.chunks++};
  } catch (...) {
    // Earlier shards go on, since one of them may hold an earlier error.
    shard.error = std::current_exception();
    for (std::size_t first = first_stopped_;
         first > number && !first_stopped_.compare_exchange_weak(first, number);) {
    }
  }
  shard.has_ended = true;
  return std::nullopt;
}

void ShardedReader::finish() {
  ReadingLog& all = shards_.front().reader->log();
  for (Shard& shard : shards_) {
    if (&shard != &shards_.front()) all.append(shard.reader->log());
    if (shard.error) std::rethrow_exception(shard.error);
  }
  all.tell_user();
}

}  // namespace wordwarp::text
