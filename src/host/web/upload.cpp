#include "web/upload.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/context.hpp"
#include "tagger/languages.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::web {
namespace {

namespace fs = std::filesystem;

constexpr std::array kRoles{"text", "metadata", "tagger"};

/// A name must lead down from the upload's own folder, and nowhere else.
void check_name(const std::string& name) {
  constexpr std::size_t kMostBytes = 1000;
  const auto leads_down = [](const fs::path& part) {
    return !part.empty() && part != "." && part != ".." && part != "/" &&
           part.native().size() < 256;
  };
  if (name.empty() || name.size() > kMostBytes || printable(name) != name ||
      !std::ranges::all_of(fs::path(name), leads_down))
    throw UsageError(
        fmt::format(R"("{}" cannot be the name of a file)", printable(name.substr(0, kMostBytes))));
}

[[noreturn]] void throw_too_large(const ServeOptions& served, std::string_view what) {
  throw UsageError(fmt::format("{} more than {}; add the text in parts, or raise --upload-limit",
                               what, format_bytes(served.upload_bytes)));
}

[[noreturn]] void throw_unwritable(const std::string& name) {
  if (errno == EEXIST || errno == ENOTDIR)
    throw UsageError(
        fmt::format("two files are named {}; rename one, or drop their folders", name));
  throw OutputError(
      fmt::format("cannot store {}: {}", name, std::generic_category().message(errno)));
}

IndexOptions indexing_for(const std::map<std::string, std::string>& reading) {
  IndexOptions indexing;
  Options options;
  declare_reading(options, indexing);
  for (const auto& [name, value] : reading) options.set(name, {value});
  return indexing;
}

}  // namespace

void declare_reading(Options& options, IndexOptions& indexing) {
  options.text("--metadata-from-names", "PATTERN", indexing.name_pattern, "");
  declare_documents(options, indexing.text);
}

UploadOrder::UploadOrder(const Parameters& in)
    : title(printable(trim(in.text("title")))),
      corpus(in.text("corpus")),
      language(in.text("tagger")) {
  if (title.empty() && corpus.empty()) throw UsageError("give the corpus a name");
  if (!language.empty() && std::ranges::count(Tagger::languages(), language) == 0)
    throw UsageError("there is no tagger for that language; upload one");
  IndexOptions unused;
  Options options;
  declare_reading(options, unused);
  for (const Option& option : options.all()) {
    std::string parameter = option.name;
    std::ranges::replace(parameter, '-', '_');
    if (in.is_set(parameter) && !option.names_file())
      reading[option.name] = option.kind == Option::Kind::kSwitch ? "on" : in.text(parameter);
  }
  indexing_for(reading);  // A bad choice is refused before any file is sent.
}

Upload::Upload(const Library& library, const ServeOptions& served, UploadOrder order)
    : library_(&library), served_(&served), order_(std::move(order)), staging_(library.path()) {
  if (!order_.corpus.empty()) order_.title = library.find(order_.corpus).read_record().title;
}

fs::path Upload::folder_of(const std::string& role) const { return staging_.path() / role; }

void Upload::receive(const Parameters& in, const Context& context) {
  ++unfinished_;
  const std::string role = in.text("role", kRoles[0]);
  const std::string name = in.text("name");
  if (std::ranges::count(kRoles, role) == 0) throw UsageError("the address has an unknown role");
  check_name(name);
  std::uint64_t left = in.request().body_bytes;
  if (left > served_->upload_bytes || (bytes_ += left) > served_->upload_bytes)
    throw_too_large(*served_, "the files have");
  if (++files_ > kMostUploadedFiles)
    throw UsageError(fmt::format("an upload may have {}; put them in a zip",
                                 count_of(kMostUploadedFiles, "file")));

  const fs::path path = folder_of(role) / name;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  const io::Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_unwritable(name);
  for (std::string block(std::size_t{256} << 10, '\0'); left > 0;) {
    base::throw_if_cancelled(context);
    const std::size_t count = in.request().client->read_body(
        std::span(block).first(std::min<std::uint64_t>(left, block.size())));
    if (count == 0) throw UsageError(name + " did not arrive whole");
    if (!io::write_all(file, {block.data(), count})) throw_unwritable(name);
    left -= count;
  }
  --unfinished_;
}

std::string Upload::only_file(const std::string& role) const {
  std::vector<std::string> files;
  std::error_code error;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder_of(role), error)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  if (files.size() > 1) throw UsageError(fmt::format("an upload may have one {} file", role));
  return files.empty() ? "" : files[0];
}

std::string Upload::find_tagger(const Context& context) const {
  if (std::string own = only_file("tagger"); !own.empty() || order_.language.empty()) return own;
  return tagger::is_installed(order_.language) ? tagger::path_of_tagger(order_.language)
                                               : Tagger::install(order_.language, {}, {}, context);
}

std::string Upload::index(const Notes& notes, const Context& context) const {
  if (unfinished_ > 0) throw UsageError("some files did not arrive whole; send them all again");
  const std::array paths{folder_of("text").string()};
  if (!fs::exists(paths[0])) throw UsageError("choose some files");
  IndexOptions options = indexing_for(order_.reading);
  options.memory_bytes = served_->memory_bytes;
  options.placement = served_->placement;
  options.common_prefix = paths[0] + "/";
  options.metadata = only_file("metadata");
  options.text.tagger = find_tagger(context);
  std::atomic<std::uint64_t> unpacked = 0;
  Context limited = context;
  limited.on_unpacked = [&](std::uint64_t bytes) {
    if ((unpacked += bytes) > served_->upload_bytes)
      throw_too_large(*served_, "the files unpack to");
  };
  const auto record_in = [&](const CorpusFolder& folder, Record record) {
    record.reading = order_.reading;
    std::ranges::copy(notes.all(), std::back_inserter(record.notes));
    folder.write_record(record);
  };

  if (!order_.corpus.empty()) {
    const CorpusFolder folder = library_->find(order_.corpus);
    if (options.text.tagger.empty() && fs::exists(folder.tagger()))
      options.text.tagger = folder.tagger();
    Index::append(paths, folder.index(), options, limited);
    record_in(folder, folder.read_record());
    return order_.corpus;
  }
  const CorpusFolder folder{staging_.path() / "corpus"};
  fs::create_directory(folder.path);
  OutputFile file(folder.index());
  Index::build(paths, file, options, limited);
  file.commit();
  if (!options.text.tagger.empty()) fs::copy_file(options.text.tagger, folder.tagger());
  record_in(folder, {order_.title});
  base::throw_if_cancelled(context);
  return library_->keep(folder, order_.title);
}

std::string Upload::without_paths(std::string message) const {
  const auto replace = [&](const std::string& path, std::string_view by) {
    for (std::size_t at = 0; (at = message.find(path, at)) != std::string::npos;)
      message.replace(at, path.size(), by);
  };
  for (const char* role : kRoles) replace(folder_of(role) / "", "");
  replace(folder_of("text"), "the upload");
  return message;
}

}  // namespace wordwarp::web
