#include "concord/indexing/annotations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "concord/indexing/form_key.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::size_t kMostRegionNames = 1000;
constexpr std::size_t kLongestRegionName = 200;

/// A word that an edge cuts in two lies inside the region.
std::size_t tokens_before(const text::RegionEdge& edge, std::span<const text::Token> tokens) {
  const auto is_before = [&](text::Token token) {
    return token.end <= edge.offset || (!edge.is_start && token.begin < edge.offset);
  };
  return std::ranges::partition_point(tokens, is_before) - tokens.begin();
}

/// Copies one word's labels, except those on the usual layers, which its form holds.
void take_labels(const text::Labels& all, std::size_t first, text::Labels& taken) {
  std::string value;
  for (std::size_t at = first, end = all.end_of_word(at); at < end; ++at) {
    if (all.layer(at) < text::kUsualLayers.size()) continue;
    value.clear();
    append_label(all.value(at), value);
    taken.add(all.layer(at), text::is_ascii(value) ? value : text::to_nfc(value));
  }
}

}  // namespace

void ChunkAnnotations::take(text::Chunk& chunk, std::span<const text::Token> chunk_tokens) {
  tokens = chunk_tokens.size();
  edges = std::exchange(chunk.edges, {});
  for (text::RegionEdge& edge : edges) edge.offset = tokens_before(edge, chunk_tokens);
  labels.clear();
  uses.clear();
  if (chunk.given.empty()) return;
  layer_names = chunk.layer_names;
  GivenTokens given(chunk);
  // Maps a token's first label in the chunk to the range of its labels in `labels`.
  constexpr std::uint32_t kNotYet = UINT32_MAX;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> taken(chunk.labels.size(), {kNotYet, 0});
  for (std::uint32_t token = 0; token < tokens; ++token) {
    const text::GivenToken* own = given.find(chunk_tokens[token]);
    if (own == nullptr) continue;
    auto& [first, last] = taken[own->first_label];
    if (first == kNotYet) {
      first = static_cast<std::uint32_t>(labels.size());
      take_labels(chunk.labels, own->first_label, labels);
      last = static_cast<std::uint32_t>(labels.size());
    }
    for (std::uint32_t label = first; label < last; ++label) uses.emplace_back(token, label);
  }
}

void Annotations::add(ChunkAnnotations& chunk) {
  if (chunk.labels.size() > 0) add_labels(chunk);
  for (text::RegionEdge& edge : chunk.edges) {
    edge.offset += tokens_;
    add_edge(std::move(edge));
  }
  tokens_ += chunk.tokens;
}

Annotations::TokenLayer& Annotations::layer_named(std::string_view name) {
  TokenLayer& layer = layers_[layer_names_.intern(name)];
  if (!layer.ids) {
    layer.values.intern("");
    layer.ids = std::make_unique<io::Spool>(memory_bytes_ / 16, context_->temp_directory);
    layer.first = tokens_;
  }
  return layer;
}

void Annotations::add_labels(const ChunkAnnotations& chunk) {
  std::vector<TokenLayer*> met(chunk.layer_names.size());
  std::vector<std::uint32_t> ids(chunk.labels.size());
  for (std::size_t at = 0; at < chunk.labels.size(); ++at) {
    TokenLayer*& layer = met[chunk.labels.layer(at)];
    if (layer == nullptr) {
      layer = &layer_named(chunk.layer_names[chunk.labels.layer(at)]);
      layer->ids_in_chunk.assign(chunk.tokens, 0);
    }
    ids[at] = layer->values.intern(chunk.labels.value(at));
  }
  for (const auto& [token, label] : chunk.uses)
    met[chunk.labels.layer(label)]->ids_in_chunk[token] = ids[label];
  for (TokenLayer* layer : met) {
    if (layer == nullptr) continue;
    // The chunks in between had no value on this layer.
    const std::uint64_t start = (tokens_ - layer->first) * sizeof(std::uint32_t);
    while (layer->ids->size() < start)
      layer->ids->append(
          std::string(std::min<std::uint64_t>(start - layer->ids->size(), 1 << 20), 0));
    layer->ids->append(base::bytes_of(layer->ids_in_chunk));
  }
}

void Annotations::add_edge(text::RegionEdge edge) {
  const std::string name = text::to_name(edge.name);
  const bool is_known = region_names_.find(name).has_value();
  if (!is_known && (regions_.size() == kMostRegionNames || name.size() > kLongestRegionName)) {
    regions_left_out_ += edge.is_start ? 1 : 0;
    return;
  }
  if (!is_known) regions_.emplace_back();
  RegionKind& kind = regions_[region_names_.intern(name)];
  if (edge.is_start) return kind.open.push_back(std::move(edge));
  const text::RegionEdge start = std::move(kind.open.back());
  kind.open.pop_back();
  if (kind.open.size() >= RegionSchema::kMostDepths) {
    ++regions_left_out_;
    return;
  }
  if (start.offset >= edge.offset) return;
  kind.depths.resize(std::max(kind.depths.size(), kind.open.size() + 1));
  Depth& depth = kind.depths[kind.open.size()];
  // Two regions that share a word would overlap, so the earlier one keeps the word.
  const std::uint64_t begin = std::max(start.offset, depth.ends.empty() ? 0 : depth.ends.back());
  if (begin >= edge.offset) return;
  depth.begins.push_back(begin);
  depth.ends.push_back(edge.offset);
  depth.attributes.add_row(start.attributes);
}

void Annotations::write_and_free(SegmentWriter& out) {
  for (auto& [number, layer] : std::exchange(layers_, {})) {
    const std::string_view name = layer_names_.words()[number];
    const std::string_view ids = layer.ids->seal(layer.ids->size());
    out.write_layer(layer_prefix(name), layer.values.words(), out.first_token() + layer.first,
                    base::values_in<std::uint32_t>(ids));
    out.add_layer_name(name);
    layer.ids.reset();
  }
  write_regions(out);
  regions_.clear();
  if (regions_left_out_ == 0) return;
  tell(*context_, Severity::kWarning,
       fmt::format("kept only the text of {}: a corpus may have {} names of regions, of up "
                   "to {} bytes, and those of one name may be nested {} deep",
                   count_of(regions_left_out_, "region"), format_count(kMostRegionNames),
                   kLongestRegionName, RegionSchema::kMostDepths));
}

void Annotations::write_regions(SegmentWriter& out) {
  std::vector<RegionSchema>& known = out.schema.regions;
  for (std::size_t number = 0; number < regions_.size(); ++number) {
    const std::vector<Depth>& depths = regions_[number].depths;
    if (depths.empty()) continue;
    const std::string_view name = region_names_.words()[number];
    auto schema = std::ranges::find(known, name, &RegionSchema::name);
    if (schema == known.end()) schema = known.insert(schema, {std::string(name)});
    schema->depths = std::max<std::uint64_t>(schema->depths, depths.size());
    for (std::size_t i = 0; i < depths.size(); ++i) {
      const std::string prefix = region_prefix(name, i);
      const auto write = [&](const std::string& column, std::span<const std::uint64_t> positions) {
        out.write_column(column, out.old_entries(column), positions.size(),
                         [&](std::uint64_t at) { return out.first_token() + positions[at]; });
      };
      write(prefix + "begins", depths[i].begins);
      write(prefix + "ends", depths[i].ends);
      depths[i].attributes.write(prefix, schema->attributes, out);
    }
  }
}

}  // namespace wordwarp::concord
