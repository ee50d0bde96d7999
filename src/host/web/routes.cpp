#include "web/routes.hpp"

#include <map>

#include "web/requests.hpp"

namespace wordwarp::web {

std::optional<Response> answer_from_corpus(std::string_view route, const Call& call) {
  static const std::map<std::string_view, Json (*)(const Call&)> routes{
      {"corpus", describe_corpus}, {"field", describe_field},
      {"size", measure_subcorpus}, {"document", read_document},
      {"lines", find_lines},       {"context", widen_context},
      {"plot", plot_hits},         {"list", make_list},
      {"chart", draw_chart},       {"neighbours", find_neighbours}};
  if (route == "export") return export_file(call);
  const auto found = routes.find(route);
  if (found == routes.end()) return std::nullopt;
  Json answer = found->second(call);
  std::vector<Note> notes = call.notes.all();
  for (Note& note : notes) note.text = respell_for(call.in.request(), note.text);
  answer["notes"] = to_json(notes);
  return respond(answer);
}

std::string_view clipped(std::string_view text, bool keep_end) {
  constexpr std::size_t kMostBytes = 16'384;
  return text.substr(keep_end ? text.size() - std::min(text.size(), kMostBytes) : 0, kMostBytes);
}

Json to_json(const std::vector<Note>& notes) {
  Json all = Json::array();
  for (const Note& note : notes)
    all.push_back({{"is_warning", note.is_warning}, {"text", note.text}});
  return all;
}

Response respond(const Json& json, int status) {
  return {status, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

Response error_response(const Request& request, int status, const std::exception& error) {
  const auto* in_query = dynamic_cast<const QueryError*>(&error);
  return respond({{"error", respell_for(request, error.what())},
                  {"excerpt", in_query != nullptr ? in_query->excerpt() : ""}},
                 status);
}

}  // namespace wordwarp::web
