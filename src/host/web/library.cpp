#include "web/library.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>

#include "web/routes.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::web {
namespace {

namespace fs = std::filesystem;

constexpr int kRecordVersion = 1;
constexpr const char* kRecordName = "corpus.json";
constexpr std::string_view kStagingPrefix = ".upload-";
constexpr std::string_view kIdLetters = "abcdefghijklmnopqrstuvwxyz0123456789-";

/// Returns an empty descriptor if another process holds the lock.
io::Descriptor lock_folder(const fs::path& folder) {
  io::Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : io::Descriptor();
}

void remove_abandoned(const fs::path& library) {
  // A new folder is unlocked for a moment, so young folders are spared.
  const auto settled = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(library, error)) {
    if (entry.path().filename().string().starts_with(kStagingPrefix) &&
        entry.last_write_time(error) < settled && lock_folder(entry.path()))
      fs::remove_all(entry.path(), error);
  }
}

std::string id_for(const std::string& title) {
  std::string id;
  for (const unsigned char byte : title.substr(0, 40)) {
    const char lower = static_cast<char>(byte < 128 ? std::tolower(byte) : '-');
    if (lower != '-' && kIdLetters.find(lower) != std::string_view::npos) {
      id += lower;
    } else if (!id.empty() && !id.ends_with('-')) {
      id += '-';
    }
  }
  if (id.ends_with('-')) id.pop_back();
  return id.empty() ? "corpus" : id;
}

}  // namespace

Record CorpusFolder::read_record() const {
  const std::string file = path / kRecordName;
  try {
    const Json json = Json::parse(read_text_file(file, {}, "utf-8"));
    if (json.at("version") != kRecordVersion)
      throw InputError(file + " is from a later version of wordwarp; update this one");
    Record record{json.at("title"), json.at("reading")};
    for (const Json& note : json.at("notes"))
      record.notes.push_back({note.at("is_warning"), note.at("text")});
    return record;
  } catch (const Json::exception&) {
    throw InputError(file +
                     " is damaged; `gpu_concord serve --index` can still open the index beside it");
  }
}

void CorpusFolder::write_record(const Record& record) const {
  const Json json{{"version", kRecordVersion},
                  {"title", record.title},
                  {"reading", record.reading},
                  {"notes", to_json(record.notes)}};
  OutputFile file(path / kRecordName);
  file.write(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  file.commit();
}

Staging::Staging(const fs::path& library) {
  std::error_code error;
  fs::create_directories(library.parent_path(), error);
  mkdir(library.c_str(), S_IRWXU);
  remove_abandoned(library);
  std::string name = library / fmt::format("{}XXXXXX", kStagingPrefix);
  if (mkdtemp(name.data()) == nullptr) {
    throw OutputError(fmt::format("cannot write to {}: {}; name another folder with --library",
                                  library.string(), std::generic_category().message(errno)));
  }
  path_ = name;
  lock_ = lock_folder(path_);
}

Staging::~Staging() {
  std::error_code error;
  fs::remove_all(path_, error);
}

Library::Library(const std::string& folder) {
  if (!folder.empty()) {
    path_ = fs::absolute(folder);
  } else if (const std::string home = io::data_home(); !home.empty()) {
    path_ = fs::path(home) / "corpora";
  }
}

const fs::path& Library::path() const {
  if (path_.empty())
    throw UsageError("there is no home to keep corpora in; name a folder with --library");
  return path_;
}

std::vector<std::string> Library::ids() const {
  std::vector<std::string> all;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_, error)) {
    const std::string id = entry.path().filename();
    if (id.find_first_not_of(kIdLetters) == std::string::npos &&
        fs::exists(entry.path() / kRecordName, error))
      all.push_back(id);
  }
  std::ranges::sort(all);
  return all;
}

CorpusFolder Library::find(const std::string& id) const {
  std::error_code error;
  if (id.empty() || id.find_first_not_of(kIdLetters) != std::string::npos ||
      !fs::exists(path() / id / kRecordName, error))
    throw UsageError("there is no such corpus; it may have been deleted");
  return {path() / id};
}

std::string Library::keep(const CorpusFolder& folder, const std::string& title) const {
  fs::permissions(folder.path, fs::perms::owner_all);
  for (int number = 1;; ++number) {
    std::string id = id_for(title) + (number > 1 ? fmt::format("-{}", number) : "");
    std::error_code error;
    // This fails if a corpus has that name, since its folder is not empty.
    fs::rename(folder.path, path() / id, error);
    if (!error) return id;
    if (!fs::exists(path() / id))
      throw OutputError(fmt::format("cannot write to {}: {}", path().string(), error.message()));
  }
}

void Library::remove(const std::string& id) const {
  const CorpusFolder folder = find(id);
  const Staging bin(path());
  fs::rename(folder.path, bin.path() / id);
}

}  // namespace wordwarp::web
