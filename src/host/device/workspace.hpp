#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "device/resources.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::device {

/// A job asked a workspace for more than it has. The device itself is sound.
class NoRoom : public MemoryError {
 public:
  using MemoryError::MemoryError;
};

/// One GPU's memory and stream for a series of jobs, which then need no allocation. A job takes
/// memory from the bottom, as from a stack, and what is kept for later jobs lies at the top.
/// All work goes into the one stream, so memory may be taken again while earlier work is queued.
class Workspace {
 public:
  /// The scratch is for CUB. The GPU must be the current device, here and in every call.
  Workspace(Gpu gpu, std::uint64_t bytes, std::uint64_t scratch_bytes);

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] const Stream& stream() const { return stream_; }
  [[nodiscard]] const Buffer<std::byte>& scratch() const { return scratch_; }
  [[nodiscard]] std::uint64_t bytes() const { return memory_.size(); }
  [[nodiscard]] std::uint64_t free_bytes() const { return top_ - bottom_; }

  /// How many items of that size fit, spread over a few arrays. It is below 2^31, as CUB needs.
  [[nodiscard]] std::uint32_t room_for(std::uint64_t item_bytes) const;

  /// Gives back, when it ends, all that was taken since it began.
  class Scope {
   public:
    explicit Scope(Workspace& owner) : owner_(&owner), bottom_(owner.bottom_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { owner_->bottom_ = bottom_; }

   private:
    Workspace* owner_;
    std::uint64_t bottom_;
  };

  /// Takes room for `count` values. Like all that take memory here, it throws `NoRoom` if they do
  /// not fit.
  template <typename T>
  T* take(std::uint64_t count) {
    return static_cast<T*>(take_bytes(count * sizeof(T)));
  }
  template <typename T>
  T* take_zeroed(std::uint64_t count) {
    T* taken = take<T>(count);
    stream_.zero_bytes(taken, count * sizeof(T));
    return taken;
  }
  /// Queues a copy of the values to the device, and returns its address. The caller may free the
  /// values at once.
  template <typename T>
  T* send(std::span<const T> values) {
    T* taken = take<T>(values.size());
    send_bytes(taken, values.data(), values.size_bytes());
    return taken;
  }
  [[noreturn]] void throw_no_room() const;

  void send_bytes(void* to, const void* from, std::size_t bytes);

  /// Queues a copy from the device. `receive` gets the values during a later wait, in order, a
  /// multiple of `unit` at a time.
  template <typename T>
  void fetch(const T* from, std::uint64_t count, std::size_t unit,
             const std::function<void(std::span<const T>)>& receive) {
    fetch_bytes(from, count * sizeof(T), unit * sizeof(T), [receive](std::span<const char> bytes) {
      receive({reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)});
    });
  }

  /// Returns the memory that is kept for later jobs under that name. The first time, `fill` writes
  /// it.
  void* keep(const std::string& name, std::uint64_t bytes, const std::function<void(void*)>& fill);
  [[nodiscard]] bool keeps(const std::string& name) const { return kept_.contains(name); }
  [[nodiscard]] std::uint64_t kept_bytes() const { return bytes() - top_; }
  void forget_kept();

  /// Makes this workspace's later work wait for all that `other` has been given so far.
  void follow(const Workspace& other) const;

  /// Waits for the stream, and delivers what `fetch` asked for.
  void wait();
  /// Ends a job in any state: it waits if it must, delivers nothing, and frees what was taken.
  void clear() noexcept;

 private:
  using Receiver = std::function<void(std::span<const char>)>;

  [[nodiscard]] std::uint64_t aligned(std::uint64_t bytes) const;
  void* take_bytes(std::uint64_t bytes);
  std::span<char> stage(std::size_t bytes);
  void fetch_bytes(const void* from, std::uint64_t bytes, std::size_t unit,
                   const Receiver& receive);

  Gpu gpu_;
  std::uint64_t alignment_;
  Buffer<char> memory_;
  Buffer<std::byte> scratch_;
  /// Copies go through pinned memory, since any other would make the host wait.
  PinnedBuffer<char> pinned_;
  std::uint64_t bottom_ = 0;
  std::uint64_t top_;
  std::size_t staged_ = 0;
  std::vector<std::pair<std::span<const char>, Receiver>> deliveries_;
  std::map<std::string, void*> kept_;
  Event progress_;
  Stream stream_;
};

}  // namespace wordwarp::device
