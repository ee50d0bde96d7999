#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/lists.hpp"

namespace wordwarp {

struct ServeOptions {
  /// 0 is any. None is 8765, or any if that is taken.
  std::optional<int> port;
  /// The corpus's name on the page.
  std::string title;
  std::optional<Vectors> vectors;
  Reference reference;
  /// What one request may take.
  double seconds_per_request = 30;
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  /// If it asks for a GPU, the index goes there before the first request.
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;

  /// Under the path /SECRET/, the page may also keep corpora, add to them and train their vectors.
  /// It must be 32 hexadecimal digits, as from `make_secret`. With none, the page only reads.
  std::string secret;
  /// The path /TICKET/ leads to that one, once. So it can go on a browser's command line, which
  /// other users can read.
  std::string ticket;
  /// Where the corpora are kept. Empty is wordwarp/corpora in $XDG_DATA_HOME or ~/.local/share.
  std::string library;
  /// Whether the page opens on the list of those, in place of the corpus.
  bool opens_library = false;
  /// What one upload may have, and also what its archives may unpack to.
  std::uint64_t upload_bytes = std::uint64_t{16} << 30;

  /// For the commands that the page shows: the flags that name the corpus, and the other files.
  std::vector<std::string> corpus_flags;
  std::string vectors_file;
  std::vector<std::string> reference_paths;
};

std::string make_secret();

/// Serves the page on 127.0.0.1 until the context is cancelled, or the page asks it to stop.
void serve(const Index& index, const ServeOptions& options,
           const std::function<void(int port)>& on_listening, const Context& context = {});

}  // namespace wordwarp
