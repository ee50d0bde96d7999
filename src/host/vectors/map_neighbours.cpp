#include <set>
#include <tuple>

#include "wordwarp/neighbours.hpp"
#include "wordwarp/word_lookup.hpp"

namespace wordwarp {

/// The chosen words come first, so that their labels get the best places.
std::vector<MapPoint> map_neighbours(const Vectors& vectors, const std::string& path,
                                     std::span<const std::string> words, std::size_t neighbours,
                                     const Context& context) {
  WordLookup lookup(vectors, path);
  std::vector<MapPoint> points;
  std::vector<std::vector<float>> rows;
  std::set<std::string> drawn;
  const auto add = [&](const std::string& word, std::span<const float> row, std::size_t group,
                       bool is_chosen) {
    if (!drawn.insert(word).second) return;
    points.push_back({.word = word, .group = group, .is_chosen = is_chosen});
    rows.emplace_back(row.begin(), row.end());
  };
  for (const std::string& word : words) {
    if (const auto found = lookup.find(word)) add(found->word, found->vector, points.size(), true);
  }
  lookup.throw_if_any_unknown();
  for (std::size_t group = 0, chosen = points.size(); group < chosen; ++group) {
    VectorQuery query{{rows[group]}};
    if (const auto id = vectors.find(points[group].word)) query.excluded = {*id};
    for (const Neighbour& near : search(vectors, query, neighbours, context))
      add(std::string(vectors.word(near.id)), vectors.row(near.id), group, false);
  }
  const auto places = project(rows);
  for (std::size_t i = 0; i < points.size(); ++i)
    std::tie(points[i].x, points[i].y) = std::pair(places[i][0], places[i][1]);
  return points;
}

}  // namespace wordwarp
