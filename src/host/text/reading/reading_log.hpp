#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"

namespace wordwarp::text {

/// Gathers what the user should know about their files, so that a thousand files or rows of one
/// kind give one message.
class ReadingLog {
 public:
  /// A message reads: `before`, the first place that it is about, how many others there are, and
  /// `after`.
  struct Message {
    Severity severity;
    std::string before;
    std::string after;
    /// The word for one such place.
    std::string noun = "file";

    bool operator==(const Message&) const = default;
  };

  explicit ReadingLog(const Context& context) : context_(&context) {}

  void add(const Message& message, const std::string& file);
  void add(const Message& message, const std::string& file, std::uint64_t line);
  /// Logs a file that was left out. The first few are told to the user at once.
  void skipped(const std::string& file, std::string_view what_it_is);
  /// Logs bytes that the file's encoding does not allow, and that were replaced.
  void replaced(const std::string& file, std::uint64_t bad_bytes);

  /// Takes over what a reader of later files has gathered, whose context had no messages.
  void append(const ReadingLog& later);

  void tell_user() const;

  [[nodiscard]] const Context& context() const { return *context_; }

 private:
  struct Tally {
    Message message;
    std::string first;
    std::uint64_t places = 0;

    void append(const Tally& later);
    [[nodiscard]] std::string text() const;
  };

  void add(const Tally& tally);
  void name_skip(const std::string& message);

  const Context* context_;
  std::uint64_t skipped_ = 0;
  std::vector<std::string> named_skips_;
  std::vector<Tally> tallies_;
  /// How many places go unreported, because there were already too many kinds of message.
  std::uint64_t untold_ = 0;
  Tally damaged_;
  std::uint64_t bad_bytes_ = 0;
};

}  // namespace wordwarp::text
