#include "emulator/shared_memory.hpp"

#include <span>

namespace wordwarp::emulator {
namespace {

bool same_warp(const Moment& a, const Moment& b) { return a.thread / 32 == b.thread / 32; }

bool races(const Moment& earlier, const Moment& now) {
  return earlier.thread != now.thread && earlier.block_barriers == now.block_barriers &&
         (!same_warp(earlier, now) || earlier.warp_barriers == now.warp_barriers);
}

}  // namespace

const char* SharedMemory::check(std::size_t offset, std::size_t bytes, bool write,
                                const Moment& now) {
  if (offset + bytes > size()) return "overrun of shared memory";
  for (Uses& uses : std::span(uses_).subspan(offset, bytes)) {
    if (races(uses.write, now) ||
        (write && (races(uses.read, now) || races(uses.other_read, now)))) {
      return "missing barrier: two threads use the same shared memory, and one writes it";
    }
    if (write) {
      uses.write = now;
      continue;
    }
    if (uses.write.block_barriers == 0) {
      return "missing barrier or missing store: shared memory is read before it is written";
    }
    // A reader in another warp is kept for longer, since no warp barrier will order it.
    const bool keep_other = races(uses.other_read, now) && !same_warp(uses.other_read, now);
    if (races(uses.read, now) && !keep_other) uses.other_read = uses.read;
    uses.read = now;
  }
  return nullptr;
}

}  // namespace wordwarp::emulator
