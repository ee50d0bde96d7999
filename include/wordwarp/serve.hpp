#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/lists.hpp"

namespace wordwarp {

struct ServeOptions {
  /// The port to listen on; 0 takes any free one. By default it is 8765, or any free one if that is
  /// taken.
  std::optional<int> port;
  /// The corpus's name on the page.
  std::string title;
  std::optional<Vectors> vectors;
  Reference reference;
  /// The time and the memory that one request may take.
  double seconds_per_request = 30;
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  /// If the placement asks for a GPU, the index is uploaded before the first request.
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;

  /// With a secret, the page under the path /SECRET/ may also keep corpora, add to them and train
  /// their vectors. It must be 32 hexadecimal digits, as from `make_secret`. With none, the page
  /// only reads.
  std::string secret;
  /// A second secret, whose path /TICKET/ leads to /SECRET/ only once. It is therefore safe on a
  /// browser's command line, which other users can read.
  std::string ticket;
  /// The folder where the page keeps corpora. Empty is wordwarp/corpora in $XDG_DATA_HOME or
  /// ~/.local/share.
  std::string library;
  /// Whether the page opens on the list of kept corpora, in place of the corpus that is served.
  bool opens_library = false;
  /// The largest size of one upload, and also of what its archives unpack to.
  std::uint64_t upload_bytes = std::uint64_t{16} << 30;

  /// For the commands that the page shows: the flags that name the corpus, and the other files.
  std::vector<std::string> corpus_flags;
  std::string vectors_file;
  std::vector<std::string> reference_paths;
};

/// Returns 32 random hexadecimal digits, for `ServeOptions::secret` or `ticket`.
std::string make_secret();

/// Serves the web page on 127.0.0.1 until the context is cancelled, or the page asks it to stop.
/// `on_listening` gets the port once it is open. Throws `UsageError` for a bad secret or time
/// limit.
void serve(const Index& index, const ServeOptions& options,
           const std::function<void(int port)>& on_listening, const Context& context = {});

}  // namespace wordwarp
