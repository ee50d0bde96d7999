#pragma once

#include <atomic>
#include <future>

#include "wordwarp/train.hpp"

namespace wordwarp {

/// Checks the options' devices and starts CUDA on another thread, while the text is read. If the
/// options ask for no particular back end, it begins only once the text has proved long enough for
/// a GPU.
class EarlyStart {
 public:
  /// Set `chooses_effort` if the epochs will be chosen from the corpus's size, and not taken from
  /// `options`.
  EarlyStart(TrainOptions options, bool chooses_effort, const Context& context);

  /// The context to read the corpus with. It is cancelled when a device is refused, so that the
  /// error need not wait for the end of the text.
  [[nodiscard]] const Context& reading_context() const { return reading_; }
  /// Waits for the start, and throws what `check` would have thrown for the devices.
  void finish();

 private:
  void begin(bool repays_gpu);

  TrainOptions options_;
  Context reading_;
  bool has_begun_ = false;
  std::atomic<bool> has_failed_ = false;
  /// This member comes last, since destroying it waits for the thread that uses the others.
  std::future<void> done_;
};

}  // namespace wordwarp
