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
  /// Its text is `before`, the first place, how many others there are, and `after`.
  struct Message {
    Severity severity;
    std::string before;
    std::string after;
    /// What a place is.
    std::string noun = "file";

    bool operator==(const Message&) const = default;
  };

  explicit ReadingLog(const Context& context) : context_(&context) {}

  void add(const Message& message, const std::string& file);
  void add(const Message& message, const std::string& file, std::uint64_t line);
  /// These are told at once.
  void skipped(const std::string& file, std::string_view what_it_is);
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
  /// The places of the kinds of message that came after too many others.
  std::uint64_t untold_ = 0;
  Tally damaged_;
  std::uint64_t bad_bytes_ = 0;
};

}  // namespace wordwarp::text
