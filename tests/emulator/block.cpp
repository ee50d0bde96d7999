#include "emulator/block.hpp"

#include <fmt/core.h>
#include <boost/context/fiber.hpp>

#include <bit>
#include <utility>
#include <vector>

#include "base/pages.hpp"
#include "emulator/fault.hpp"
#include "emulator/memory.hpp"
#include "emulator/shared_memory.hpp"

// The linker's marks for the program's code and constants, which a kernel may read.
extern "C" const char __executable_start[];  // NOLINT
extern "C" const char __data_start[];        // NOLINT

namespace wordwarp::emulator {
namespace {

namespace context = boost::context;

constexpr unsigned kLanes = 32;
/// Not a power of two, or the tops of all stacks would compete for the same cache sets.
constexpr std::size_t kStackBytes = (std::size_t{96} << 10) + 320;

struct Stack {
  char* memory;
  [[nodiscard]] context::stack_context allocate() const {
    return {kStackBytes, memory + kStackBytes};
  }
  void deallocate(context::stack_context& /*stack*/) const {}
};

struct Thread {
  enum class State : std::uint8_t { kRunnable, kInWarpMeeting, kInBlockBarrier, kDone };

  context::fiber fiber;  ///< The thread while it waits, and the scheduler while the thread runs.
  char* stack = nullptr;
  State state = State::kRunnable;
  Moment moment;
  Meeting meeting = Meeting::kBarrier;
  unsigned mask = 0;
  unsigned source_lane = 0;
  std::uint64_t offered = 0;
  std::uint64_t received = 0;
};

bool lies_in(const void* address, const void* begin, std::size_t size) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin) < size;
}

class Block;
/// Set only while a kernel's own code runs, so that the emulator's accesses go unchecked.
constinit thread_local Block* running = nullptr;
std::uint64_t access_count = 0;

class Block {
 public:
  Block(const Kernel& kernel, unsigned index, char* stacks)
      : kernel_(kernel),
        index_(index),
        threads_(kernel.grid.threads),
        shared_(kernel.grid.shared_bytes) {
    for (unsigned i = 0; i < threads_.size(); ++i) {
      Thread& thread = threads_[i];
      thread.moment = {i, 1, 0};
      thread.stack = stacks + (i * kStackBytes);
      thread.fiber = context::fiber(
          std::allocator_arg, Stack{thread.stack},
          [this](context::fiber&& scheduler) { return start(std::move(scheduler)); });
    }
  }

  void run() {
    for (bool progressed = true; progressed;) {
      progressed = false;
      for (Thread& thread : threads_) {
        if (thread.state != Thread::State::kRunnable) continue;
        current_ = &thread;
        context::fiber fiber = std::move(thread.fiber);
        thread.fiber = std::move(fiber).resume();
        progressed = true;
      }
      for (Thread& thread : threads_) {
        if (thread.state == Thread::State::kInWarpMeeting) hold_meeting_if_complete(thread);
      }
      release_barrier_if_complete();
    }
    for (Thread& thread : threads_) {
      current_ = &thread;
      if (thread.state != Thread::State::kDone) {
        fail("it waits at a barrier or shuffle that others of its block or mask never reach");
      }
    }
  }

  [[nodiscard]] Position position() const {
    return {{current_->moment.thread, 0, 0},
            {index_, 0, 0},
            {kernel_.grid.threads, 1, 1},
            {kernel_.grid.blocks, 1, 1}};
  }
  char* shared_memory() { return shared_.data(); }

  std::uint64_t meet_warp(Meeting kind, unsigned mask, std::uint64_t value, unsigned source_lane) {
    Thread& self = *current_;
    if (((mask >> (self.moment.thread % kLanes)) & 1U) == 0)
      fail("its lane is not in its own mask");
    if (kind == Meeting::kShuffle && ((mask >> source_lane) & 1U) == 0) {
      fail("it shuffles from a lane that is not in the mask");
    }
    self.meeting = kind;
    self.mask = mask;
    self.offered = value;
    self.source_lane = source_lane;
    wait(Thread::State::kInWarpMeeting);
    return self.received;
  }

  void wait(Thread::State state) {
    Thread& self = *current_;
    running = nullptr;
    self.state = state;
    self.fiber = std::move(self.fiber).resume();
    running = this;
  }

  void check(const void* address, std::size_t bytes, std::size_t alignment, bool write) {
    if (lies_in(address, current_->stack, kStackBytes)) return;
    if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0) fail("misaligned access");
    if (lies_in(address, shared_.data(), shared_.size())) {
      const auto offset =
          static_cast<std::size_t>(static_cast<const char*>(address) - shared_.data());
      if (const char* problem = shared_.check(offset, bytes, write, current_->moment))
        fail(problem);
      return;
    }
    if (!write && (lies_in(address, kernel_.call.data(), kernel_.call.size()) ||
                   (address >= __executable_start && address < __data_start))) {
      return;
    }
    Allocation* allocation = allocation_near(address);
    if (allocation == nullptr && lies_in(address, shared_.data(), shared_.size() + 16)) {
      fail("overrun of shared memory");
    }
    if (allocation == nullptr || allocation->device == Allocation::kPinnedHost) {
      fail("it uses a host pointer, or a freed or wild one, as a device pointer");
    }
    if (!allocation->holds(address, bytes)) {
      fail(fmt::format("overrun: byte {} of a buffer of {}",
                       static_cast<const char*>(address) - allocation->data, allocation->size));
    }
    if (allocation->device != kernel_.device) fail("it uses another device's memory");
    allocation->touch(address, bytes, write);
  }

  /// In shared memory it counts as a read, which races with plain stores and not with its like.
  void check_atomic(const void* address, std::size_t bytes) {
    if (lies_in(address, current_->stack, kStackBytes)) fail("an atomic is given local memory");
    check_access(address, bytes, bytes, !lies_in(address, shared_.data(), shared_.size()));
  }

  void require_global(const void* address) {
    if (lies_in(address, current_->stack, kStackBytes) ||
        lies_in(address, shared_.data(), shared_.size())) {
      fail("an operation for device memory is given local or shared memory");
    }
  }

 private:
  context::fiber start(context::fiber&& scheduler) {
    Thread& self = *current_;
    self.fiber = std::move(scheduler);
    running = this;
    kernel_.run(kernel_.call.data());
    running = nullptr;
    self.state = Thread::State::kDone;
    return std::move(self.fiber);
  }

  void hold_meeting_if_complete(const Thread& member) {
    const std::size_t first = member.moment.thread / kLanes * std::size_t{kLanes};
    std::uint64_t ballot = 0;
    for (unsigned lanes = member.mask; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      if (first + lane >= threads_.size()) return;
      const Thread& other = threads_[first + lane];
      if (other.state != Thread::State::kInWarpMeeting || other.mask != member.mask ||
          other.meeting != member.meeting) {
        return;
      }
      ballot |= (other.offered & 1U) << lane;
    }
    for (unsigned lanes = member.mask; lanes != 0; lanes &= lanes - 1) {
      Thread& each = threads_[first + std::countr_zero(lanes)];
      each.received =
          each.meeting == Meeting::kShuffle ? threads_[first + each.source_lane].offered : ballot;
      each.moment.warp_barriers += each.meeting == Meeting::kBarrier ? 1 : 0;
      each.state = Thread::State::kRunnable;
    }
  }

  void release_barrier_if_complete() {
    for (const Thread& thread : threads_) {
      if (thread.state != Thread::State::kInBlockBarrier) return;
    }
    for (Thread& thread : threads_) {
      thread.moment = {thread.moment.thread, thread.moment.block_barriers + 1, 0};
      thread.state = Thread::State::kRunnable;
    }
  }

  [[noreturn]] void fail(std::string_view what) const {
    running = nullptr;
    fault(fmt::format("block {}, thread {}: {}", index_, current_->moment.thread, what));
  }

  Kernel kernel_;
  unsigned index_;
  std::vector<Thread> threads_;
  SharedMemory shared_;
  Thread* current_ = nullptr;
};

Block& running_block() {
  if (running == nullptr) fault("device code was called from the host");
  return *running;
}

}  // namespace

void run_kernel(const Kernel& kernel) {
  base::PageArray<char> stacks(kernel.grid.threads * kStackBytes);
  for (unsigned index = 0; index < kernel.grid.blocks; ++index) {
    Block(kernel, index, stacks.data()).run();
  }
}

std::uint64_t accesses() { return access_count; }

void check_access(const void* address, std::size_t bytes, std::size_t alignment, bool write) {
  Block* block = running;
  if (block == nullptr) return;
  ++access_count;
  running = nullptr;
  block->check(address, bytes, alignment, write);
  running = block;
}

Position position() { return running_block().position(); }
char* shared_memory() { return running_block().shared_memory(); }
void meet_block() { running_block().wait(Thread::State::kInBlockBarrier); }
void check_atomic(const void* address, std::size_t bytes) {
  running_block().check_atomic(address, bytes);
  ++access_count;  // It is a load and a store.
}
void require_global(const void* address) { running_block().require_global(address); }

std::uint64_t meet_warp(Meeting kind, unsigned mask, std::uint64_t value, unsigned source_lane) {
  return running_block().meet_warp(kind, mask, value, source_lane);
}

}  // namespace wordwarp::emulator
