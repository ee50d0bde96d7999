#pragma once

#include <cstdint>
#include <string>
#include <string_view>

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
  void passed_record_without_text(const std::string& file);
  void tell_user() const;

  [[nodiscard]] const Context& context() const { return *context_; }

 private:
  struct Tally {
    std::string first;
    std::uint64_t files = 0;
    void add(const std::string& file);
    [[nodiscard]] std::string describe() const;
  };

  const Context* context_;
  std::uint64_t skipped_ = 0;
  Tally windows_1252_;
  Tally damaged_;
  std::uint64_t bad_bytes_ = 0;
  Tally guessed_;
  std::string guessed_column_;
  Tally textless_;
};

}  // namespace wordwarp::text
