#include "web/shelf.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/digest.hpp"
#include "concord/index/index_data.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::web {
namespace {

namespace fs = std::filesystem;

std::string stamp_of(const std::string& path) {
  struct stat file{};
  stat(path.c_str(), &file);
  return fmt::format("{} {} {}.{};", file.st_ino, file.st_size, file.st_mtim.tv_sec,
                     file.st_mtim.tv_nsec);
}

/// The path of the cached vectors of an index outside the library. Empty if there is no cache.
std::string cached_vectors_of(const Index& index) {
  if (io::cache_home().empty()) return {};
  const std::string identity =
      fmt::format("{} {} {} {}", fs::absolute(index.data().file().path()).string(),
                  index.file_bytes(), index.tokens(), index.vocabulary_size());
  return fmt::format("{}/vectors/{}.bin", io::cache_home(), base::digest_of(identity));
}

/// The corpus is still worth opening if its vectors are damaged, since they can be trained again.
void load_any_vectors(Study& study, const std::string& path, const Context& context) {
  if (std::error_code error; !fs::exists(path, error)) return;
  try {
    study.vectors = Vectors::load(path, {}, context);
    study.vectors_file = path;
  } catch (const InputError& error) {
    study.notes.push_back({true, error.what()});
  }
}

}  // namespace

Shelf::Shelf(const Index& index, const ServeOptions& served, const Context& context)
    : library_(served.library) {
  Study study{index, served.title, served.corpus_flags, served.vectors, served.vectors_file};
  if (study.flags.empty()) study.flags = {"--index", index.data().file().path()};
  if (!study.vectors) load_any_vectors(study, cached_vectors_of(index), context);
  served_ = std::make_shared<Study>(std::move(study));
}

std::shared_ptr<const Study> Shelf::open(const std::string& id, const Context& context) {
  std::unique_lock lock(mutex_);
  if (id.empty()) return served_;
  const CorpusFolder folder = library_.find(id);
  const std::string stamp = stamp_of(folder.path) + stamp_of(folder.index());
  if (const auto found = opened_.find(id); found != opened_.end() && found->second.stamp == stamp)
    return found->second.study;
  lock.unlock();
  const Record record = folder.read_record();
  Study study{.index = Index::open(folder.index()),
              .title = record.title,
              .flags = {"--index", folder.index()},
              .notes = record.notes};
  load_any_vectors(study, folder.vectors(), context);
  lock.lock();
  return (opened_[id] = {stamp, std::make_shared<Study>(std::move(study))}).study;
}

void Shelf::keep_vectors(const std::string& id, const Vectors& vectors, const Context& context) {
  Study study = *open(id, context);
  const fs::path path = id.empty() ? cached_vectors_of(study.index) : library_.find(id).vectors();
  if (path.empty())
    throw OutputError("there is no home to keep the vectors in; set $XDG_CACHE_HOME");
  fs::create_directories(path.parent_path());
  OutputFile file(path);
  vectors.save(file, VectorFormat::kWord2vecBinary, context);
  file.commit();
  study.vectors = vectors;
  study.vectors_file = path;
  study.last_list = std::make_shared<LastList>();
  const std::scoped_lock lock(mutex_);
  opened_.erase(id);
  if (id.empty()) served_ = std::make_shared<Study>(std::move(study));
}

void Shelf::remove(const std::string& id) {
  library_.remove(id);
  const std::scoped_lock lock(mutex_);
  opened_.erase(id);
}

}  // namespace wordwarp::web
