#pragma once

#include <atomic>
#include <future>

#include "wordwarp/train.hpp"

namespace wordwarp {

/// Checks the options' devices and starts CUDA on another thread, while the text is read. Where the
/// back end is left open, it begins once the text has proved long enough for a GPU.
class EarlyStart {
 public:
  /// With `chooses_effort`, the epochs will follow from the corpus's size.
  EarlyStart(TrainOptions options, bool chooses_effort, const Context& context);

  /// For reading. It is cancelled when a device is refused, so that the error does not wait.
  [[nodiscard]] const Context& reading_context() const { return reading_; }
  /// Waits, and throws what `check` would have.
  void finish();

 private:
  void begin(bool repays_gpu);

  TrainOptions options_;
  Context reading_;
  bool has_begun_ = false;
  std::atomic<bool> has_failed_ = false;
  /// Last, since destroying it waits for the thread.
  std::future<void> done_;
};

}  // namespace wordwarp
