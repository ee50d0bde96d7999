#include "web/workbench.hpp"

#include <fmt/core.h>

#include <array>

#include "tagger/languages.hpp"
#include "web/meaning.hpp"
#include "web/routes.hpp"
#include "wordwarp/tagger.hpp"

namespace wordwarp::web {
namespace {

Json describe_kept(const Library& library, const std::string& id) {
  Json described{{"id", id}, {"title", id}};
  try {
    const CorpusFolder folder = library.find(id);
    const Record record = folder.read_record();
    described["title"] = record.title;
    const Index index = Index::open(folder.index());
    described.update({{"reading", record.reading},
                      {"tokens", index.tokens()},
                      {"documents", index.documents()},
                      {"bytes", index.file_bytes()},
                      {"layers", index.layer_names()}});
  } catch (const Error& error) {
    described["error"] = error.what();
  }
  return described;
}

Json describe_reading() {
  IndexOptions usual;
  Options options;
  declare_reading(options, usual);
  Json described = Json::array();
  for (const Option& option : options.all()) {
    if (option.names_file()) continue;
    described.push_back({{"name", option.name},
                         {"help", option.help},
                         {"is_switch", option.kind == Option::Kind::kSwitch},
                         {"choices", option.choices}});
  }
  return described;
}

}  // namespace

const std::map<std::string_view, Workbench::Route>& Workbench::routes() {
  static const std::map<std::string_view, Route> all{{"library", {&Workbench::list_corpora, false}},
                                                     {"job", {&Workbench::describe_job, false}},
                                                     {"upload", {&Workbench::begin_upload, true}},
                                                     {"file", {&Workbench::receive_file, true}},
                                                     {"index", {&Workbench::index_upload, true}},
                                                     {"train", {&Workbench::train, true}},
                                                     {"cancel", {&Workbench::cancel, true}},
                                                     {"delete", {&Workbench::remove, true}},
                                                     {"quit", {&Workbench::quit, true}}};
  return all;
}

bool Workbench::has_route(std::string_view route) { return routes().contains(route); }
bool Workbench::writes(std::string_view route) {
  return has_route(route) && routes().at(route).writes;
}

Response Workbench::answer(std::string_view route, const Parameters& in, const Context& context) {
  return (this->*routes().at(route).answer)(in, context);
}

bool Workbench::is_busy() const { return job_ && job_->status().state == Job::State::kRunning; }

void Workbench::refuse_if_busy() const {
  if (is_busy()) throw UsageError(fmt::format(R"(wait for "{}" to end, or cancel it)", title_));
}

Response Workbench::begin(const std::string& title) {
  refuse_if_busy();
  job_.reset();
  upload_.reset();
  id_ = make_secret().substr(0, 8);
  title_ = title;
  return respond({{"job", id_}});
}

void Workbench::check_id(const Parameters& in) const {
  if (in.text("job") != id_ || !(job_ || upload_))
    throw UsageError("that work has ended, or other work has taken its place");
}

Response Workbench::list_corpora(const Parameters& /*in*/, const Context& /*context*/) {
  Json corpora = Json::array();
  for (const std::string& id : shelf_->library().ids())
    corpora.push_back(describe_kept(shelf_->library(), id));
  Json taggers = Json::array();
  for (const std::string& language : Tagger::languages())
    taggers.push_back({{"language", language}, {"is_installed", tagger::is_installed(language)}});
  const std::scoped_lock lock(mutex_);
  return respond({{"corpora", corpora},
                  {"taggers", taggers},
                  {"reading", describe_reading()},
                  {"most_bytes", served_->upload_bytes},
                  {"most_files", kMostUploadedFiles},
                  {"running", is_busy() ? Json{{"job", id_}, {"title", title_}} : Json()}});
}

Response Workbench::begin_upload(const Parameters& in, const Context& /*context*/) {
  auto upload = std::make_shared<Upload>(shelf_->library(), *served_, UploadOrder(in));
  const std::scoped_lock lock(mutex_);
  Response response = begin("Reading " + upload->order().title);
  upload_ = std::move(upload);
  return response;
}

Response Workbench::receive_file(const Parameters& in, const Context& /*context*/) {
  std::unique_lock lock(mutex_);
  check_id(in);
  const std::shared_ptr<Upload> upload = upload_;
  lock.unlock();
  if (!upload) throw UsageError("that upload is being read already");
  // A large file may take longer than the time limit.
  upload->receive(in, *server_);
  return respond(Json::object());
}

Response Workbench::index_upload(const Parameters& in, const Context& /*context*/) {
  const std::scoped_lock lock(mutex_);
  check_id(in);
  if (!upload_) throw UsageError("that upload is being read already");
  const std::shared_ptr<const Upload> upload = std::move(upload_);
  job_.emplace([upload](const Notes& notes,
                        const Context& context) { return upload->index(notes, context); },
               [upload](std::string message) { return upload->without_paths(std::move(message)); },
               *server_);
  return respond({{"job", id_}});
}

Response Workbench::train(const Parameters& in, const Context& context) {
  const std::string id = in.text("corpus");
  const std::shared_ptr<const Study> study = shelf_->open(id, context);
  const std::scoped_lock lock(mutex_);
  Response response = begin("Training vectors on " + study->title);
  job_.emplace(
      [this, id, study](const Notes& /*notes*/, const Context& own) {
        shelf_->keep_vectors(id, train_vectors(study->index, served_->placement, own), own);
        return std::string(id);
      },
      std::identity(), *server_);
  return response;
}

Response Workbench::describe_job(const Parameters& in, const Context& /*context*/) {
  constexpr std::array kStates{"running", "done", "failed", "cancelled"};
  const std::scoped_lock lock(mutex_);
  check_id(in);
  if (!job_) throw UsageError("that upload was not finished; send its files again");
  const Job::Status status = job_->status();
  return respond({{"title", title_},
                  {"state", kStates.at(static_cast<std::size_t>(status.state))},
                  {"phase", status.phase},
                  {"share", status.share < 0 ? Json() : Json(status.share)},
                  {"corpus", status.corpus},
                  {"error", status.error},
                  {"notes", to_json(status.notes)}});
}

Response Workbench::cancel(const Parameters& in, const Context& /*context*/) {
  const std::scoped_lock lock(mutex_);
  check_id(in);
  upload_.reset();
  if (job_) job_->cancel();
  return respond(Json::object());
}

Response Workbench::remove(const Parameters& in, const Context& /*context*/) {
  const std::scoped_lock lock(mutex_);
  refuse_if_busy();
  shelf_->remove(in.text("corpus"));
  return respond(Json::object());
}

Response Workbench::quit(const Parameters& /*in*/, const Context& /*context*/) {
  was_asked_to_quit_ = true;
  return respond(Json::object());
}

}  // namespace wordwarp::web
