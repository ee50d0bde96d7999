#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "web/notes.hpp"

namespace wordwarp::web {

/// Long work, which goes on between requests while the page watches it. Threads may share it.
class Job {
 public:
  enum class State : std::uint8_t { kRunning, kDone, kFailed, kCancelled };

  struct Status {
    State state = State::kRunning;
    std::string phase;
    /// How much of the phase is done, from 0 to 1. It is negative if that is not known.
    double share = -1;
    /// The id of the corpus that it made or changed.
    std::string corpus;
    std::string error;
    std::vector<Note> notes;
  };

  /// Returns the corpus's id. The notes are those that the context gathers.
  using Work = std::function<std::string(const Notes&, const Context&)>;
  using Rewording = std::function<std::string(std::string)>;

  /// Starts at once, at a low priority, so that searches stay quick. Its messages are reworded.
  Job(Work work, Rewording reword, const Context& server);

  void cancel() { thread_.request_stop(); }
  [[nodiscard]] Status status() const;

 private:
  void run(const Work& work, const Rewording& reword, const Context& server,
           const std::stop_token& stop);

  mutable std::mutex mutex_;
  Status status_;
  Notes notes_;
  /// The thread is the last member, so that it ends before the others are destroyed.
  std::jthread thread_;
};

/// `niceness` is from 0, the usual, to 19. It holds for this thread and those that it starts, and
/// cannot be undone.
void lower_priority(int niceness);

}  // namespace wordwarp::web
