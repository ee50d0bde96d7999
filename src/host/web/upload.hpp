#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "web/library.hpp"
#include "web/parameters.hpp"
#include "wordwarp/serve.hpp"

namespace wordwarp::web {

inline constexpr std::uint64_t kMostUploadedFiles = 100'000;

/// Declares the options that say how uploaded text is read.
void declare_reading(Options& options, IndexOptions& indexing);

/// What the user chose for an upload.
struct UploadOrder {
  explicit UploadOrder(const Parameters& in);

  std::string title;
  /// The corpus to add to. Empty makes a new one.
  std::string corpus;
  /// The language whose tagger to use, if no tagger is uploaded.
  std::string language;
  std::map<std::string, std::string> reading;
};

/// Files on their way into the library.
class Upload {
 public:
  Upload(const Library& library, const ServeOptions& served, UploadOrder order);

  [[nodiscard]] const UploadOrder& order() const { return order_; }
  /// Stores a request's body under its `name`, which may have folders in it, and by its `role`.
  /// Threads may call it at once.
  void receive(const Parameters& in, const Context& context);
  /// Makes a corpus of the files or adds them to one, and returns its id. The notes are those that
  /// the context gathers.
  [[nodiscard]] std::string index(const Notes& notes, const Context& context) const;
  /// The message with its files named as the user named them.
  [[nodiscard]] std::string without_paths(std::string message) const;

 private:
  [[nodiscard]] std::filesystem::path folder_of(const std::string& role) const;
  /// The path of the one file with that role; empty if none was sent.
  [[nodiscard]] std::string only_file(const std::string& role) const;
  [[nodiscard]] std::string find_tagger(const Context& context) const;

  const Library* library_;
  const ServeOptions* served_;
  UploadOrder order_;
  Staging staging_;
  std::atomic<std::uint64_t> files_ = 0;
  std::atomic<std::uint64_t> bytes_ = 0;
  /// How many files were begun and are not yet whole.
  std::atomic<std::uint64_t> unfinished_ = 0;
};

}  // namespace wordwarp::web
