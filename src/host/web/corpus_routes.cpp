#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "concord/index/spellings.hpp"
#include "concord/query/field_values.hpp"
#include "concord/query/subcorpus.hpp"
#include "text/unicode.hpp"
#include "web/routes.hpp"

namespace wordwarp::web {
namespace {

using concord::TypedValues;

/// All that a filter can name.
std::vector<std::string> filter_names(const concord::IndexData& index) {
  std::vector<std::string> names = index.field_names();
  for (const concord::RegionSchema& region : index.schema().regions) {
    for (const std::string& attribute : region.attributes)
      names.push_back(fmt::format("{}_{}", region.name, attribute));
  }
  return names;
}

/// Spells a date as a filter takes it, with no time of day.
std::string spell_date(double packed) {
  const auto day = static_cast<std::int64_t>(packed / 1e6);
  std::string date = std::to_string(day / 10'000);
  for (const std::int64_t part : {day / 100 % 100, day % 100}) {
    if (part > 0) date += fmt::format("-{:02}", part);
  }
  return date;
}

/// The places where a range may start or end, each with the values that it stands for.
Json steps_of(const concord::FieldValues& field, const TypedValues& typed,
              std::span<const std::uint64_t> tokens) {
  constexpr std::size_t kMostSteps = 300;
  const bool has_dates = typed.type() == FieldType::kDate;
  const auto reading = (has_dates ? typed.as_dates() : typed.as_numbers()).readings.at(0);
  std::map<double, std::uint64_t> sizes;
  for (std::size_t id = 1; id < tokens.size(); ++id) {
    const double size = typed.read(field.values()[id], reading);
    if (!std::isnan(size)) sizes[has_dates ? size - std::fmod(size, 1e6) : size] += tokens[id];
  }
  const std::size_t each = (sizes.size() + kMostSteps - 1) / kMostSteps;
  Json steps = Json::array();
  std::size_t seen = 0;
  for (const auto& [size, own_tokens] : sizes) {
    const std::string spelled = has_dates ? spell_date(size) : fmt::format("{}", size);
    if (seen++ % each == 0) steps.push_back({{"low", spelled}, {"tokens", 0}});
    steps.back()["high"] = spelled;
    steps.back()["tokens"] = steps.back()["tokens"].get<std::uint64_t>() + own_tokens;
  }
  return steps;
}

}  // namespace

Json describe_corpus(const Call& call) {
  const Index& index = call.study.index;
  const Reference& reference = call.served.reference;
  return {{"title", call.study.title},
          {"tokens", index.tokens()},
          {"types", index.vocabulary_size()},
          {"documents", index.documents()},
          {"layers", index.layer_names()},
          {"fields", index.fields()},
          {"vectors", call.study.vectors.has_value()},
          {"reference", reference.index || !reference.frequency_list.empty()},
          {"page_rows", kRowsPerPage},
          {"filters", filter_names(index.data())},
          {"has_case", !index.text_options().lowercase},
          {"has_punctuation", index.text_options().tokenization != Tokenization::kWords ||
                                  index.layer_names().size() > 1},
          {"reading_notes", to_json(call.study.notes)},
          {"can_write", call.is_trusted},
          {"opens_library", call.is_trusted && call.served.opens_library}};
}

Json describe_field(const Call& call) {
  constexpr std::size_t kMostValues = 200;
  const concord::FieldValues field(
      concord::Field::named(call.study.index.data(), call.in.text("name", "document"), "the field",
                            call.context),
      call.context);
  std::vector<std::uint64_t> tokens(field.values().size());
  for (const auto& run : field.runs()) tokens[run.value] += run.tokens.size();

  const std::string wanted = text::fold_case(call.in.text("find"));
  std::vector<std::uint32_t> ids;
  for (std::uint32_t id = 1; id < tokens.size(); ++id) {
    if (wanted.empty() || text::fold_case(field.values()[id]).find(wanted) != std::string::npos)
      ids.push_back(id);
  }
  const std::size_t total = ids.size();
  std::ranges::stable_sort(ids, std::greater(), [&](std::uint32_t id) { return tokens[id]; });
  ids.resize(std::min(total, kMostValues));
  const std::vector<std::uint32_t> ranks = field.ranks("", call.context);
  std::ranges::sort(ids, {}, [&](std::uint32_t id) { return ranks[id]; });
  Json values = Json::array();
  for (const std::uint32_t id : ids)
    values.push_back({{"value", clipped(field.values()[id])}, {"tokens", tokens[id]}});

  const TypedValues typed = field.typed();
  const FieldType type = typed.type();
  const bool has_sizes = type == FieldType::kNumber || type == FieldType::kDate;
  const char* const sized_type = type == FieldType::kDate ? "date" : "number";
  return {{"type", has_sizes ? sized_type : "text"},
          {"total", total},
          {"values", values},
          {"steps", has_sizes ? steps_of(field, typed, tokens) : Json::array()}};
}

Json measure_subcorpus(const Call& call) {
  const concord::Subcorpus subcorpus(call.study.index.data(), call.in.text("where"), call.context);
  return {{"tokens", subcorpus.tokens()}, {"documents", subcorpus.documents().size()}};
}

}  // namespace wordwarp::web
