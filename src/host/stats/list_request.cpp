#include <fmt/format.h>

#include <algorithm>

#include "concord/options.hpp"
#include "device/choose.hpp"
#include "stats/list_kinds.hpp"
#include "text/option_names.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {

std::vector<ListKind> ListRequest::kinds() {
  std::vector<ListKind> kinds;
  std::ranges::transform(stats::list_entries(), std::back_inserter(kinds), &stats::ListEntry::kind);
  return kinds;
}

ListRequest::ListRequest(std::string_view name) {
  std::vector<std::string> names;
  for (const auto& [kind, maker] : stats::list_entries()) {
    names.push_back(kind.name);
    if (kind.name != name) continue;
    kind_ = kind;
    maker_ = maker;
    return;
  }
  throw UsageError(fmt::format("\"{}\" is not one of the lists {}", name, fmt::join(names, ", ")));
}

void ListRequest::declare(Options& options) {
  maker_->declare(options, *this);
  options.section("List");
  concord::declare_layer(options, list.layer, list.layer_name,
                         maker_->lists_words() ? "What to count" : "Where --word looks");
  if (options.find("case-sensitive") == nullptr)
    options.toggle("--case-sensitive", list.case_sensitive, "Count The apart from the");
  concord::declare_where(options, list.where);
  concord::declare_within(options, list.within);
  if (maker_->lists_words()) {
    options.text("--stop-list", "FILE", stop_list, "Words to leave out");
    options.text("--pattern", "REGEX", list.pattern,
                 "List only the words that fit, such as 'un.*'");
    options.integer("--min-count", list.min_count, 0, UINT64_MAX, "Leave out rarer rows");
    options.integer("--min-documents", list.min_documents, 0, UINT64_MAX,
                    "Leave out rows that fewer documents have");
    options.text("--sort", "COLUMN", list.sort,
                 "Numbers go from the highest, and words by the alphabet");
  }
  text::declare_locale(options, list.locale);
  options.integer("--limit", list.limit, 0, UINT64_MAX, "Keep the first rows");
}

void ListRequest::check(const Context& /*context*/) const {
  maker_->check(*this);
  wordwarp::check(Query{.where = list.where});
  device::choose_gpus(list.placement, false, {});
}

void ListRequest::load_files(const Context& context) {
  search.load_vectors(context);
  if (!stop_list.empty())
    std::ranges::move(read_stop_list(stop_list, context), std::back_inserter(list.stop_words));
}

List ListRequest::make(const Index& index, const Context& context) const {
  ListRequest settled = *this;
  settled.list.case_sensitive = list.case_sensitive || search.query.case_sensitive;
  maker_->note_unused(settled, context);
  if (!search.is_given() && !search.query.layer_name.empty())
    tell(context, Severity::kNote, "--search-layer is ignored without --word");
  return maker_->make(index, settled, context);
}

}  // namespace wordwarp
