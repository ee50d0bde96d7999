#include "concord/indexing/write_dictionary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/bytes.hpp"
#include "base/parallel.hpp"
#include "text/collation.hpp"
#include "text/tables/cells.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

using base::bytes_of;
using Ids = std::vector<std::uint32_t>;

FormRecord record_of(const FormKey& key, std::uint64_t first_offset, std::string& long_text) {
  const std::string_view form = key.text;
  const auto token_size = static_cast<std::uint16_t>(key.token.size());
  FormRecord record{};
  if (form.size() <= record.bytes.size() && std::ranges::none_of(form, text::is_control)) {
    std::ranges::copy(form, record.bytes.begin());
    record.token_size = static_cast<std::uint8_t>(token_size);
    record.size = static_cast<std::uint8_t>(form.size());
    return record;
  }
  const std::uint64_t offset = first_offset + long_text.size();
  const auto size = static_cast<std::uint32_t>(form.size());
  std::memcpy(record.bytes.data(), &offset, sizeof offset);
  std::memcpy(record.bytes.data() + 8, &size, sizeof size);
  std::memcpy(record.bytes.data() + 12, &token_size, sizeof token_size);
  record.size = FormRecord::kLong;
  long_text += form;
  return record;
}

void write_forms(const Dictionary& dictionary, SegmentWriter& out) {
  const std::uint64_t first_offset = out.old_bytes("forms.text");
  io::ContainerWriter& section = out.continue_section("forms");
  std::string long_text;
  std::vector<FormRecord> records;
  for (std::size_t id = 0; id < dictionary.forms.size(); ++id) {
    records.push_back(record_of(dictionary.form(id), first_offset, long_text));
    if (records.size() < 16'384) continue;
    section.append(bytes_of(records));
    records.clear();
  }
  section.add_section(bytes_of(records));
  out.continue_section("forms.text").add_section(long_text);
}

struct Numbering {
  /// The index's number for each of the segment's types.
  Ids ids;
  /// The types that the index lacked, by the segment's numbers, in the root collation's order.
  Ids added;
};

Numbering number_types(const base::WordList& types, const IndexData* old, const Context& context) {
  constexpr std::uint32_t kUnknown = UINT32_MAX;
  Numbering numbering{Ids(types.size(), kUnknown)};
  if (old != nullptr) {
    base::parallel_ranges(types.size(), 4096, thread_count(context),
                          [&](std::size_t begin, std::size_t end) {
                            for (std::size_t i = begin; i < end; ++i)
                              numbering.ids[i] = old->find_type(types[i]).value_or(kUnknown);
                          });
  }
  Ids unknown;
  for (std::uint32_t i = 0; i < types.size(); ++i) {
    if (numbering.ids[i] == kUnknown) unknown.push_back(i);
  }
  const Ids ranks = text::collation_ranks(
      unknown.size(), [&](std::size_t i) { return types[unknown[i]]; }, "", context);
  numbering.added.resize(unknown.size());
  for (std::size_t i = 0; i < unknown.size(); ++i) {
    numbering.ids[unknown[i]] = ranks[i] + (old != nullptr ? old->types() : 0);
    numbering.added[ranks[i]] = unknown[i];
  }
  return numbering;
}

base::WordList pick(const base::WordList& types, const Ids& ids) {
  base::WordList picked;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    __builtin_prefetch(types[ids[std::min(i + 16, ids.size() - 1)]].data());
    picked.push_back(types[ids[i]]);
  }
  return picked;
}

/// The hash table of the first segment's types, or else of all the later ones.
Ids make_slots(const base::WordList& added, const IndexData* old) {
  const auto first = static_cast<std::uint32_t>(old != nullptr ? old->schema().first_types : 0);
  const std::uint32_t kept = old != nullptr ? old->types() - first : 0;
  const auto count = static_cast<std::uint32_t>(kept + added.size());
  Ids slots(std::size_t{count} + (count / 2) + 1, count);
  for (std::uint32_t i = 0; i < count; ++i) {
    std::size_t slot = home_slot(i < kept ? old->type(first + i) : added[i - kept], slots.size());
    while (slots[slot] != count) slot = slot + 1 == slots.size() ? 0 : slot + 1;
    slots[slot] = i;
  }
  return slots;
}

/// The places in the root collation of all the types that are not the first segment's.
Ids rank_later_types(const base::WordList& added, const IndexData& old, const Context& context) {
  Ids old_ranks = old.type_ranks();
  if (old_ranks.empty()) {
    old_ranks.resize(old.types());
    std::iota(old_ranks.begin(), old_ranks.end(), 0);
  }
  Ids by_rank(old.types());
  for (std::uint32_t id = 0; id < old.types(); ++id) by_rank[old_ranks[id]] = id;
  Ids preceding = text::count_preceding(
      added, by_rank.size(), [&](std::size_t rank) { return old.type(by_rank[rank]); }, context);
  // These counts rise already, unless another version of ICU sorted the old types.
  std::ranges::sort(preceding);
  Ids ranks(old_ranks.begin() + static_cast<std::ptrdiff_t>(old.schema().first_types),
            old_ranks.end());
  for (std::uint32_t& rank : ranks)
    rank +=
        static_cast<std::uint32_t>(std::ranges::upper_bound(preceding, rank) - preceding.begin());
  for (std::uint32_t i = 0; i < preceding.size(); ++i) ranks.push_back(preceding[i] + i);
  return ranks;
}

}  // namespace

std::size_t write_dictionary(Dictionary& dictionary, const std::function<void()>& meanwhile,
                             const Context& context, SegmentWriter& out) {
  const IndexData* old = out.old();
  if (out.first_form() + dictionary.forms.size() >= base::WordTable::kMaxWords) {
    throw InputError(fmt::format("an index may have {} spellings; index all the text anew",
                                 format_count(base::WordTable::kMaxWords)));
  }
  const Numbering numbering = number_types(dictionary.types, old, context);
  base::WordList added;
  Ids slots;
  base::parallel_for(3, thread_count(context), [&](std::size_t task, unsigned) {
    if (task == 0) meanwhile();
    if (task == 1) {
      added = pick(dictionary.types, numbering.added);
      slots = make_slots(added, old);
    }
    if (task != 2) return;
    write_forms(dictionary, out);
    for (std::uint32_t& type : dictionary.type_of_form) type = numbering.ids[type];
    out.continue_section("forms.types").add_section(bytes_of(dictionary.type_of_form));
  });

  const std::size_t types = out.write_list("types", added) + added.size();
  const auto write_whole = [&](const std::string& name, std::span<const std::uint32_t> values) {
    out.write_column(name, 0, values.size(), [=](std::uint64_t i) { return values[i]; });
  };
  if (old == nullptr) {
    out.schema.first_types = types;
    write_whole("types.slots", slots);
  } else if (added.size() > 0) {
    write_whole("types.later_slots", slots);
    write_whole("types.later_ranks", rank_later_types(added, *old, context));
  }
  return types;
}

}  // namespace wordwarp::concord
