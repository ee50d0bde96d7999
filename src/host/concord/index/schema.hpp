#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/container.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::concord {

struct RegionSchema {
  static constexpr std::uint64_t kMostDepths = 32;

  std::string name;
  /// Regions of one name may lie inside each other. Those of each depth are stored apart.
  std::uint64_t depths = 0;
  std::vector<std::string> attributes;
};

/// Identifies the files from which the cache made an index.
struct Sources {
  std::uint64_t fingerprint = 0;
  std::uint64_t files = 0;
  /// How many tables of metadata were among the files, or inside them.
  std::uint64_t tables = 0;
};

/// What an index holds and how it was made. Each segment stores it anew, as JSON, in which a
/// missing key has the value below.
struct Schema {
  std::uint64_t tokenizer_version = 0;
  Tokenization tokenization = Tokenization::kWords;
  bool lowercase = false;
  bool keep_hyphens = false;
  bool zero_digits = false;
  SentenceUnit sentences = SentenceUnit::kParagraph;
  bool has_given_tokens = false;
  bool has_contractions = false;
  /// The most tokens in a block of postings.
  std::uint64_t block_tokens = 0;
  /// How many types the first segment has. They are numbered in the root collation's order.
  std::uint64_t first_types = 0;
  std::vector<std::string> layers;
  /// The names of the documents' fields.
  std::vector<std::string> fields;
  std::vector<RegionSchema> regions;
  Sources sources;
  std::string locale;
  std::string document_tag;
  /// The warnings that reading the sources gave. Only an index that the cache made keeps them.
  std::vector<std::string> warnings;
  /// These identify the tagger that tokenised and tagged the text. Both are empty if none did.
  std::string tagger_source;
  std::string tagger_digest;

  /// Reads either version of the format.
  static Schema read(const io::Container& file);
  [[nodiscard]] std::string to_json() const;
};

}  // namespace wordwarp::concord
