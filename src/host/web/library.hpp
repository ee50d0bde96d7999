#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/descriptor.hpp"
#include "web/notes.hpp"

namespace wordwarp::web {

/// What is kept of a corpus beside its index, in corpus.json.
struct Record {
  std::string title;
  /// The options that its text was last read with, by name.
  std::map<std::string, std::string> reading;
  std::vector<Note> notes;
};

/// The files of one corpus.
struct CorpusFolder {
  std::filesystem::path path;

  [[nodiscard]] std::string index() const { return path / "index"; }
  [[nodiscard]] std::string vectors() const { return path / "vectors.bin"; }
  /// A copy of the tagger that tagged the corpus, since added text must be tagged alike.
  [[nodiscard]] std::string tagger() const { return path / "tagger"; }
  [[nodiscard]] Record read_record() const;
  void write_record(const Record& record) const;
};

/// A hidden folder in the library, which is deleted with this object. One that a killed server left
/// behind is deleted when the next is made.
class Staging {
 public:
  explicit Staging(const std::filesystem::path& library);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  io::Descriptor lock_;
};

/// The corpora that were loaded through the page. Each is a folder, whose name is its id, and
/// appears and goes in one step. Several servers may share a library.
class Library {
 public:
  /// An empty folder name stands for the usual place.
  explicit Library(const std::string& folder);

  [[nodiscard]] const std::filesystem::path& path() const;
  [[nodiscard]] std::vector<std::string> ids() const;
  /// Throws `UsageError` if there is none.
  [[nodiscard]] CorpusFolder find(const std::string& id) const;
  /// Moves a finished folder in, and returns the id that it gets from the title.
  [[nodiscard]] std::string keep(const CorpusFolder& folder, const std::string& title) const;
  void remove(const std::string& id) const;

 private:
  std::filesystem::path path_;
};

}  // namespace wordwarp::web
