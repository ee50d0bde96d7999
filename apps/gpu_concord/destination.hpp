#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "wordwarp/concordance.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::cli {

/// Where a table goes, in what format, and the report on it.
class Destination {
 public:
  static constexpr std::uint64_t kLinesOnTerminal = 1000;

  /// `piped` is the format where neither a terminal nor a file's name suggests one.
  explicit Destination(LineFormat piped) : piped_(piped) {}

  void declare(Options& flags);
  /// If standard output `is_taken` by something else, the table goes nowhere unless it is named.
  void open(std::span<const std::string> inputs, bool is_taken);

  [[nodiscard]] LineFormat format() const { return format_.value_or(piped_); }
  /// As text, on a terminal.
  [[nodiscard]] bool is_for_reading() const { return is_for_reading_; }
  [[nodiscard]] OutputFile& file() { return *file_; }
  [[nodiscard]] bool wants_report() const { return report_file_ != nullptr; }
  void write_report(const std::string& json);

  static void tell_of_cap(std::uint64_t shown, std::uint64_t all, const Context& context);

 private:
  LineFormat piped_;
  std::optional<LineFormat> format_;
  std::string output_;
  std::string report_;
  bool is_for_reading_ = false;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<OutputFile> report_file_;
};

}  // namespace wordwarp::cli
