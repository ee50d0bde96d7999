#include "device/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <utility>

#include "device/choose.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::device {
namespace {

constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20;
constexpr std::uint64_t kLeastAlignment = 16;

}  // namespace

Workspace::Workspace(Gpu gpu, std::uint64_t bytes, std::uint64_t scratch_bytes)
    : gpu_(std::move(gpu)),
      // Whole cache lines are faster, and would waste too much of a tiny workspace.
      alignment_(bytes >= kMebibyte ? 256 : kLeastAlignment),
      memory_(bytes / alignment_ * alignment_),
      scratch_(scratch_bytes),
      pinned_(std::clamp(bytes / 4, kMebibyte, 16 * kMebibyte)),
      top_(memory_.size()) {}

std::uint32_t Workspace::room_for(std::uint64_t item_bytes) const {
  constexpr std::uint64_t kMostItems = (std::uint64_t{1} << 31) - (std::uint64_t{1} << 24);
  const std::uint64_t padding = std::min(free_bytes(), 24 * alignment_);
  return static_cast<std::uint32_t>(std::min(kMostItems, (free_bytes() - padding) / item_bytes));
}

std::uint64_t Workspace::aligned(std::uint64_t bytes) const {
  return (bytes + alignment_ - 1) / alignment_ * alignment_;
}

void Workspace::throw_no_room() const {
  throw NoRoom(fmt::format("the job needs more than the {} that {} has to give",
                           format_bytes(bytes()), describe(gpu_)));
}

void* Workspace::take_bytes(std::uint64_t bytes) {
  if (aligned(bytes) > free_bytes()) throw_no_room();
  return memory_.data() + std::exchange(bottom_, bottom_ + aligned(bytes));
}

std::span<char> Workspace::stage(std::size_t bytes) {
  if (staged_ + bytes > pinned_.size()) wait();
  const std::span<char> room = pinned_.span().subspan(staged_, bytes);
  staged_ += (bytes + kLeastAlignment - 1) / kLeastAlignment * kLeastAlignment;
  return room;
}

void Workspace::send_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (bytes > pinned_.size()) {
    stream_.upload_bytes(to, from, bytes);
    wait();
    return;
  }
  char* staged = stage(bytes).data();
  std::memcpy(staged, from, bytes);
  stream_.upload_bytes(to, staged, bytes);
}

void Workspace::fetch_bytes(const void* from, std::uint64_t bytes, std::size_t unit,
                            const Receiver& receive) {
  const std::size_t most = pinned_.size() / unit * unit;
  for (std::uint64_t done = 0; done < bytes; done += most) {
    const std::span<char> staged = stage(std::min<std::uint64_t>(most, bytes - done));
    stream_.download_bytes(staged.data(), static_cast<const char*>(from) + done, staged.size());
    deliveries_.emplace_back(staged, receive);
  }
}

void* Workspace::keep(const std::string& name, std::uint64_t bytes,
                      const std::function<void(void*)>& fill) {
  if (const auto found = kept_.find(name); found != kept_.end()) return found->second;
  if (aligned(bytes) > free_bytes()) throw_no_room();
  top_ -= aligned(bytes);
  void* memory = memory_.data() + top_;
  fill(memory);
  return kept_[name] = memory;
}

void Workspace::forget_kept() {
  kept_.clear();
  top_ = bytes();
}

void Workspace::follow(const Workspace& other) const {
  other.stream_.record(other.progress_);
  stream_.wait_for(other.progress_);
}

void Workspace::wait() {
  stream_.synchronize();
  staged_ = 0;
  for (const auto& [bytes, receive] : std::exchange(deliveries_, {})) receive(bytes);
}

void Workspace::clear() noexcept {
  if (staged_ > 0 || std::uncaught_exceptions() > 0) const Finisher finisher(stream_);
  staged_ = 0;
  deliveries_.clear();
  bottom_ = 0;
}

}  // namespace wordwarp::device
