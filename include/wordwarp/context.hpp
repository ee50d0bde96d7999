#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace wordwarp {

namespace sync {
class Communicator;
}

/// How far a long call has come in its current phase, as `done` of `total` units.
struct Progress {
  std::string_view phase;  ///< "reading", "training", ...
  std::string_view unit;   ///< "bytes" or "words".
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< 0 where it is not known, as for a pipe.
};

enum class Severity : std::uint8_t { kInfo, kNote, kWarning };

/// The resources that a call may use, and its callbacks for progress, messages and cancellation.
/// Every callback is optional and may be called from a worker thread. Only `is_cancelled` and
/// `on_unpacked` are called from several threads at once.
struct Context {
  /// The number of threads. 0 means one for every CPU that the process may use.
  unsigned threads = 0;
  /// Where large intermediate data goes. Empty means $TMPDIR, else /var/tmp.
  std::string temp_directory;
  std::function<void(const Progress&)> on_progress;
  /// Receives notes and warnings, since the library never prints.
  std::function<void(Severity, std::string_view)> on_message;
  /// Polled many times a second; true makes the call throw `Cancelled`.
  std::function<bool()> is_cancelled;
  /// For the library's own use: `Cluster::share` sets it.
  sync::Communicator* ranks = nullptr;
  /// Is told how many bytes archives and compressed files unpack to. It may throw, to enforce a
  /// limit.
  std::function<void(std::uint64_t bytes)> on_unpacked;
};

inline constexpr unsigned kMaxThreads = 4096;

/// The context's thread count, with its default filled in. Throws `UsageError` if it is over
/// `kMaxThreads`.
unsigned thread_count(const Context& context);

/// Passes a message to the context's listener, if it has one.
void tell(const Context& context, Severity severity, std::string_view message);

}  // namespace wordwarp
