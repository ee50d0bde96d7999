#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"

namespace wordwarp::text {

/// Gathers what the user should know about their files, so that a thousand files of one kind
/// give one message.
class ReadingLog {
 public:
  explicit ReadingLog(const Context& context) : context_(&context) {}

  void skipped(const std::string& file, std::string_view what_it_is);
  void read_as_windows_1252(const std::string& file);
  void replaced(const std::string& file, std::uint64_t bad_bytes);
  void guessed_text_column(const std::string& file, const std::string& column);
  void guessed_vertical_columns(const std::string& file, const std::string& names);
  void passed_record_without_text(const std::string& file);
  /// Takes over what a reader of later files has gathered, whose context had no messages.
  void append(const ReadingLog& later);
  void tell_user() const;

  [[nodiscard]] const Context& context() const { return *context_; }

 private:
  struct Tally {
    std::string first;
    std::uint64_t files = 0;
    void add(const std::string& file);
    void append(const Tally& later);
    [[nodiscard]] std::string describe() const;
  };

  void name_skip(const std::string& message);

  const Context* context_;
  std::uint64_t skipped_ = 0;
  std::vector<std::string> named_skips_;
  Tally windows_1252_;
  Tally damaged_;
  std::uint64_t bad_bytes_ = 0;
  Tally guessed_;
  std::string guessed_column_;
  Tally textless_;
  /// By the names that were guessed.
  std::map<std::string, Tally> vertical_;
};

}  // namespace wordwarp::text
