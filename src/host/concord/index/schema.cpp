#include "concord/index/schema.hpp"

#include <nlohmann/json.hpp>

#include "base/bytes.hpp"
#include "concord/index/column.hpp"
#include "concord/index/index_format.hpp"

namespace wordwarp::concord {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RegionSchema, name, depths, attributes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sources, fingerprint, files, tables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Schema, tokenizer_version, tokenization, lowercase,
                                                keep_hyphens, zero_digits, sentences,
                                                has_given_tokens, has_contractions, block_tokens,
                                                first_types, layers, fields, regions, sources,
                                                locale, document_tag, warnings, tagger_source,
                                                tagger_digest)

namespace {

Schema read_first_version(const io::Container& file) {
  const auto settings = base::values_in<std::uint64_t>(file.section("settings"));
  if (settings.size() < 8) file.throw_damaged("its settings");
  Schema schema{.tokenizer_version = settings[1],
                .tokenization = static_cast<Tokenization>(settings[2]),
                .lowercase = settings[3] != 0,
                .keep_hyphens = settings[4] != 0,
                .zero_digits = settings[5] != 0,
                .has_given_tokens = settings[7] != 0,
                .has_contractions = file.size_of("contractions:ids") > 0,
                .block_tokens = settings[0],
                .first_types = StoredList(file, "types").size()};
  for (const char* layer : {"word", "lemma", "pos"}) {
    if (file.size_of(layer_prefix(layer) + "ids") > 0) schema.layers.emplace_back(layer);
  }
  const StoredList fields(file, "fields.names");
  for (std::uint64_t i = 0; i < fields.size(); ++i) schema.fields.emplace_back(fields.text(i));
  return schema;
}

}  // namespace

Schema Schema::read(const io::Container& file) {
  if (file.header().version == 1) return read_first_version(file);
  try {
    return nlohmann::json::parse(file.section("schema")).get<Schema>();
  } catch (const nlohmann::json::exception&) {
    file.throw_damaged("its schema");
  }
}

std::string Schema::to_json() const { return nlohmann::json(*this).dump(); }

}  // namespace wordwarp::concord
