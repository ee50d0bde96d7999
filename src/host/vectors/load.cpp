#include <fmt/format.h>

#include <algorithm>

#include "io/archive.hpp"
#include "io/decompress.hpp"
#include "text/encoding/transcoder.hpp"
#include "text/unicode.hpp"
#include "vectors/fasttext_format.hpp"
#include "vectors/word2vec_format.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

using vectors::Table;

/// Vectors are often published as the one file in a zip.
io::ByteStream open_vectors(const std::string& path, const Context& context) {
  io::ByteStream stream = io::decompressed(io::open_file(path, context));
  if (!io::is_archive(stream)) return stream;
  const std::string name = stream.name();
  const io::UnpackedArchive archive = io::unpack_archive(std::move(stream), context);
  if (archive.members.size() != 1) {
    throw InputError(fmt::format("{} is an archive of {}; unpack it and name one", name,
                                 count_of(archive.members.size(), "file")));
  }
  const auto& [member, offset, size] = archive.members[0];
  return io::decompressed(io::open_spooled(name + "/" + member, archive.contents, offset, size));
}

void keep_first(Table& table, std::size_t count) {
  if (count >= table.words.size()) return;
  base::WordTable words;
  for (std::size_t id = 0; id < count; ++id) words.intern(table.words.words()[id]);
  table.words = std::move(words);
  table.rows.resize_rows(count);
  if (!table.origin.counts.empty()) table.origin.counts.resize(count);
  if (table.subwords) table.subwords->word_rows.resize(count);
}

/// The n-grams are dropped, since they were hashed from the old bytes.
void recode_words(Table& table, const std::string& encoding, const std::string& path) {
  base::WordTable words;
  for (std::size_t id = 0; id < table.words.size(); ++id) {
    if (words.intern(text::convert_word(encoding, table.words.words()[id])) == id) continue;
    throw InputError(fmt::format(
        "{}: in {}, the word of row {} is the same as an earlier one; name another encoding", path,
        encoding, format_count(id + 1)));
  }
  table.words = std::move(words);
  table.subwords.reset();
}

void warn_unless_utf8(const base::WordList& words, const std::string& path,
                      const Context& context) {
  std::size_t count = 0;
  std::size_t first = 0;
  for (std::size_t id = 0; id < words.size(); ++id) {
    if (!text::is_utf8(words[id]) && count++ == 0) first = id;
  }
  if (count == 0) return;
  tell(context, Severity::kWarning,
       fmt::format("{}: kept {} that UTF-8 cannot spell, the first in row {}; if the file is in "
                   "another encoding, such as latin-1, give --vectors-encoding",
                   path, count_of(count, "word"), format_count(first + 1)));
}

}  // namespace

Vectors Vectors::load(const std::string& path, const LoadOptions& options, const Context& context) {
  const std::string encoding =
      options.encoding.empty() ? "UTF-8" : text::canonical_encoding(options.encoding);
  const std::uint64_t limit = options.limit > 0 ? options.limit : UINT64_MAX;
  io::ByteStream stream = open_vectors(path, context);
  const std::string name = stream.name();
  const auto table = std::make_shared<Table>(
      vectors::is_fasttext(stream.peek(sizeof(vectors::fasttext::Settings)))
          ? vectors::read_fasttext(std::move(stream), context, options.keep_output)
          : vectors::read_word2vec(std::move(stream), limit, context));
  keep_first(*table, limit);
  // The reader has already recognised a file in UTF-16 by its content, and converted it.
  if (!encoding.starts_with("UTF-")) recode_words(*table, encoding, name);
  warn_unless_utf8(table->words.words(), name, context);
  return Vectors(table);
}

}  // namespace wordwarp
