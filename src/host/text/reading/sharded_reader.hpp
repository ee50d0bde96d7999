#pragma once

#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "text/reading/chunk_reader.hpp"

namespace wordwarp::text {

/// A chunk's shard, and its number within that. Sorted by place, the chunks are in the order in
/// which one reader would have found them.
struct ChunkPlace {
  std::size_t shard = 0;
  std::uint64_t number = 0;
  auto operator<=>(const ChunkPlace&) const = default;
};

/// Cuts files into a shard for each thread, so that threads read and decode side by side. A thread
/// that has finished its own helps with another's. A pipe or a compressed file cannot be cut, and
/// there the threads take turns to read.
class ShardedReader {
 public:
  /// Small inputs get fewer shards than threads, since a shard has at least a few chunks.
  ShardedReader(std::span<const io::FilePart> files, const ReadingOptions& options,
                const Context& context, std::size_t chunk_bytes);

  /// Fills in a chunk and returns its place, or nothing at the end or once reading has failed.
  /// Threads may call it at once.
  std::optional<ChunkPlace> next(unsigned thread, Chunk& chunk);
  /// Makes `next` return soon, even from a pipe that has nothing to give.
  void stop() { first_stopped_ = 0; }
  /// Tells the user what was odd about the files. Throws the error that comes first in them.
  void finish();

 private:
  struct alignas(128) Shard {
    Context context;
    std::unique_ptr<ChunkReader> reader;
    std::mutex turn;
    std::uint64_t chunks = 0;
    std::uint64_t bytes_done = 0;
    std::exception_ptr error;
    std::atomic<bool> has_ended = false;
  };

  void add_shard(std::span<const io::FilePart> parts, const ReadingOptions& options,
                 std::size_t chunk_bytes);
  std::optional<ChunkPlace> next_of(std::size_t number, Chunk& chunk);
  void hear_progress(Shard& shard, Progress progress);

  const Context* context_;
  std::deque<Shard> shards_;
  /// This shard and all after it have nothing more to give.
  std::atomic<std::size_t> first_stopped_ = SIZE_MAX;
  std::uint64_t total_bytes_ = 0;
  std::atomic<std::uint64_t> bytes_done_ = 0;
  std::mutex reporting_;
};

}  // namespace wordwarp::text
