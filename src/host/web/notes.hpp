#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"

namespace wordwarp::web {

/// What a command would have written to standard error.
struct Note {
  bool is_warning = false;
  std::string text;

  bool operator==(const Note&) const = default;
};

/// Gathers the notes and warnings of some work. Threads may share it.
class Notes {
 public:
  void add(const Note& note) {
    const std::scoped_lock lock(mutex_);
    if (notes_.size() < kMostNotes)
      notes_.push_back(note);
    else
      ++left_out_;
  }

  /// For `Context::on_message`.
  std::function<void(Severity, std::string_view)> listener() {
    return [this](Severity severity, std::string_view text) {
      if (severity != Severity::kInfo) add({severity == Severity::kWarning, std::string(text)});
    };
  }

  [[nodiscard]] std::vector<Note> all() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Note> notes = notes_;
    if (left_out_ > 0)
      notes.push_back({true, std::to_string(left_out_) + " more messages are not shown"});
    return notes;
  }

 private:
  static constexpr std::size_t kMostNotes = 200;

  mutable std::mutex mutex_;
  std::vector<Note> notes_;
  std::size_t left_out_ = 0;
};

}  // namespace wordwarp::web
