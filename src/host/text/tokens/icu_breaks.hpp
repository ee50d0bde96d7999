#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "text/tokens/token.hpp"

namespace wordwarp::text {

/// Unicode's word-break rules in full, with ICU's dictionaries. Each thread needs its own.
class IcuBreaks {
 public:
  IcuBreaks();
  IcuBreaks(IcuBreaks&&) noexcept;
  IcuBreaks& operator=(IcuBreaks&&) noexcept;
  ~IcuBreaks();

  /// Appends the tokens of `run`, which may be any text.
  void split(std::string_view text, Token run, bool keep_punctuation, std::vector<Token>& tokens);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;  ///< Made on first use, since plain text never needs it.
};

}  // namespace wordwarp::text
