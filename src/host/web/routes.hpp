#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string_view>

#include "web/call.hpp"

/// The routes that read a corpus; docs/page.md says what each takes and gives.
namespace wordwarp::web {

using Json = nlohmann::json;

inline constexpr std::uint64_t kRowsPerPage = 100;
inline constexpr std::uint64_t kLastPage = std::uint64_t{1} << 40;

Json describe_corpus(const Call& call);
Json describe_field(const Call& call);
Json measure_subcorpus(const Call& call);
Json read_document(const Call& call);
Json find_lines(const Call& call);
Json widen_context(const Call& call);
Json plot_hits(const Call& call);
Json make_list(const Call& call);
Json draw_chart(const Call& call);
Json find_neighbours(const Call& call);
Response export_file(const Call& call);

/// Returns nothing if the route is not one of those above. A route is a name such as "lines".
std::optional<Response> answer_from_corpus(std::string_view route, const Call& call);

/// A document's name and metadata, as pairs of a name and a value.
Json fields_of(const Index& index, std::uint64_t document);
/// Keeps the first or the last 16 KiB, since a document may have megabytes between two words.
std::string_view clipped(std::string_view text, bool keep_end = false);

Json to_json(const std::vector<Note>& notes);
Response respond(const Json& json, int status = 200);

}  // namespace wordwarp::web
