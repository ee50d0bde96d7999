#include <algorithm>

#include "concord/index/regions.hpp"
#include "concord/lines/hit_lines.hpp"
#include "concord/lines/result.hpp"
#include "web/requests.hpp"
#include "web/routes.hpp"

namespace wordwarp::web {
namespace {

constexpr std::uint64_t kTokensPerPage = 2000;

/// The search's hits in a document, in order.
std::vector<base::Stretch> hits_in(const concord::Document& document, const Call& call,
                                   std::string& command) {
  if (!call.in.is_set("q")) return {};
  auto asked = read_lines_request(call, 0);
  command = asked.command;
  Ordering& ordering = asked.request.ordering;
  ordering = {.placement = ordering.placement, .gpu_memory_bytes = ordering.gpu_memory_bytes};
  const Concordance found = asked.request.make(call.study.index, call.context);
  const concord::Hits& all = dynamic_cast<const concord::HitLines&>(*found.data().lines).hits();
  std::vector<base::Stretch> hits;
  std::size_t hit = std::ranges::lower_bound(all.starts, document.begin) - all.starts.begin();
  for (; hit < all.size() && all.starts[hit] < document.end; ++hit)
    hits.push_back({all.starts[hit], all.starts[hit] + all.length(hit)});
  return hits;
}

/// Cuts the page's text at the edges of hits. Each part comes with the start of its hit, or null.
Json parts_of(const concord::IndexData& index, base::Stretch page, std::string_view preamble,
              std::span<const base::Stretch> hits) {
  Json parts = Json::array();
  const auto add = [&](std::string_view text, const Json& hit) {
    if (text.empty()) return;
    if (parts.empty() || parts.back()[1] != hit) parts.push_back(Json::array({"", hit}));
    parts.back()[0].get_ref<std::string&>() += clipped(text);
  };
  add(preamble, nullptr);
  auto next = hits.begin();
  for (std::uint64_t at = page.begin; at < page.end; ++at) {
    // The later words of a contraction have no text, so its first is marked for them.
    std::uint64_t last = at;
    while (index.continues_contraction(last + 1)) ++last;
    while (next != hits.end() && next->end <= at) ++next;
    const bool is_hit = next != hits.end() && next->begin <= last;
    const Json hit = is_hit ? Json(next->begin) : Json();
    const concord::Form form = index.form(index.form_at(at));
    add(form.token(), hit);
    add(form.text.substr(form.token_size), is_hit && last + 1 < next->end ? hit : Json());
  }
  return parts;
}

}  // namespace

Json fields_of(const Index& index, std::uint64_t document) {
  const concord::IndexData& data = index.data();
  Json fields = Json::array();
  fields.push_back(Json::array({"document", clipped(data.name({document}))}));
  const concord::AttributeTable table(data.file(), "fields.");
  for (std::size_t field = 0; field < data.schema().fields.size(); ++field) {
    const std::string_view value = table.value(document, field);
    if (!value.empty())
      fields.push_back(Json::array({data.schema().fields[field], clipped(value)}));
  }
  return fields;
}

Json read_document(const Call& call) {
  const Parameters& in = call.in;
  const concord::IndexData& index = call.study.index.data();
  const std::uint64_t number =
      std::max<std::uint64_t>(in.number("number", 1, index.documents()), 1);
  std::uint64_t at = in.number("at", 0, index.tokens() - 1);
  const concord::Document document =
      in.is_set("at") ? index.document_at(at) : index.document(number - 1);
  std::string command;
  const std::vector<base::Stretch> hits = hits_in(document, call, command);
  if (!in.is_set("at")) at = hits.empty() ? document.begin : hits[0].begin;

  const std::uint64_t tokens = document.end - document.begin;
  const std::uint64_t pages =
      std::max<std::uint64_t>((tokens + kTokensPerPage - 1) / kTokensPerPage, 1);
  const std::uint64_t page = in.number("page", (at - document.begin) / kTokensPerPage, pages - 1);
  const std::uint64_t begin = document.begin + (page * kTokensPerPage);
  const base::Stretch shown{begin, std::min(begin + kTokensPerPage, document.end)};
  if (in.is_set("page")) at = begin;
  const auto from = std::ranges::lower_bound(hits, at, {}, &base::Stretch::begin);
  const bool is_at_hit = from != hits.end() && from->begin == at;
  const auto after = from + (is_at_hit ? 1 : 0);
  return {{"number", document.number + 1},
          {"fields", fields_of(call.study.index, document.number)},
          {"tokens", tokens},
          {"page", page},
          {"pages", pages},
          {"pieces", parts_of(index, shown, page == 0 ? index.preamble(document) : "", hits)},
          {"hits", hits.size()},
          {"at", at},
          {"hit", is_at_hit ? Json(after - hits.begin()) : Json()},
          {"previous_hit", from != hits.begin() ? Json((from - 1)->begin) : Json()},
          {"next_hit", after != hits.end() ? Json(after->begin) : Json()},
          {"command", command}};
}

}  // namespace wordwarp::web
