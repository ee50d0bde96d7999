#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

struct CUstream_st;
struct CUevent_st;

/// Owners of CUDA's objects. They need no CUDA header, and each belongs to the device that was
/// current when it was made. Failures throw `DeviceError`.
namespace wordwarp::device {

/// Throws unless `status`, a `cudaError_t`, is success.
void check(int status, std::string_view doing);

/// Makes a device current on this thread.
void use_device(int id);
/// The same for a destructor, which can do nothing about a failure.
void try_use_device(int id) noexcept;
std::uint64_t free_memory_bytes();

enum class Place : std::uint8_t { kDevice, kPinnedHost };
using Allocation = std::unique_ptr<void, void (*)(void*)>;
Allocation allocate(Place place, std::size_t bytes);

template <typename T, Place kPlace>
class Array {
 public:
  explicit Array(std::size_t size) : memory_(allocate(kPlace, size * sizeof(T))), size_(size) {}
  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> span() const
    requires(kPlace == Place::kPinnedHost)
  {
    return {data(), size_};
  }

 private:
  Allocation memory_;
  std::size_t size_;
};
template <typename T>
using Buffer = Array<T, Place::kDevice>;
template <typename T>
using PinnedBuffer = Array<T, Place::kPinnedHost>;

enum class Timing : std::uint8_t { kOff, kOn };

class Event {
 public:
  Event() : Event(Timing::kOff) {}
  explicit Event(Timing timing);
  /// Waits for the work before the last `Stream::record`, if there was one.
  void synchronize() const;
  /// Whether that work is done, with no wait.
  [[nodiscard]] bool has_happened() const;
  /// Both events must have timing, and have happened on the same device.
  [[nodiscard]] double seconds_since(const Event& earlier) const;
  [[nodiscard]] CUevent_st* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<CUevent_st, void (*)(CUevent_st*)> handle_;
};

/// Where blocks of two streams wait for room on a device, those of an urgent one go first.
enum class Priority : std::uint8_t { kUsual, kUrgent };

/// A CUDA stream. It finishes its work when destroyed, so declare it after the memory that the work
/// uses. Host memory given to a copy must be left alone until the copy has been waited for.
class Stream {
 public:
  Stream() : Stream(Priority::kUsual) {}
  explicit Stream(Priority priority);

  template <typename T>
  void upload(std::span<const T> from, const Buffer<T>& to, std::size_t first = 0) const {
    upload_bytes(to.data() + first, from.data(), from.size_bytes());
  }
  template <typename T>
  void download(const Buffer<T>& from, std::span<T> to) const {
    download_bytes(to.data(), from.data(), to.size_bytes());
  }
  template <typename T>
  void zero(const Buffer<T>& buffer) const {
    zero_bytes(buffer.data(), buffer.size() * sizeof(T));
  }
  template <typename T>
  void zero_at(T* on_device) const {
    zero_bytes(on_device, sizeof(T));
  }

  void upload_bytes(void* to, const void* from, std::size_t bytes) const;
  void download_bytes(void* to, const void* from, std::size_t bytes) const;
  /// Copies within one device's memory, or between two devices, which need no direct link.
  void copy_bytes(void* to, int to_device, const void* from, int from_device,
                  std::size_t bytes) const;
  void zero_bytes(void* to, std::size_t bytes) const;

  void record(const Event& event) const;
  void wait_for(const Event& event) const;
  void synchronize() const;
  [[nodiscard]] CUstream_st* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<CUstream_st, void (*)(CUstream_st*)> handle_;
};

/// Waits for a longer-lived stream on leaving a scope, so that an exception cannot free memory that
/// queued work still uses. Declare it after that memory.
class Finisher {
 public:
  explicit Finisher(const Stream& stream) : stream_(&stream) {}
  Finisher(const Finisher&) = delete;
  Finisher& operator=(const Finisher&) = delete;
  ~Finisher();

 private:
  const Stream* stream_;
};

}  // namespace wordwarp::device
