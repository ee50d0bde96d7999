#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"

namespace wordwarp::test {

/// A folder that goes when this does.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::string path(const std::string& name = "") const;
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes) const;  // NOLINT(*-nodiscard)
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> list() const;

 private:
  std::filesystem::path path_;
};

/// Keeps the notes and warnings, one to a line, in `said`.
Context listening(std::string& said, unsigned threads = 2);

/// The message of the `wordwarp::Error` that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

std::string repeat(std::string_view text, std::size_t times);

}  // namespace wordwarp::test

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
