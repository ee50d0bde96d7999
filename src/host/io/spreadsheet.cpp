#include "io/spreadsheet.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "base/context.hpp"
#include "base/plugin.hpp"
#include "io/descriptor.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::io {

void write_spreadsheet(const Sheet& sheet, std::uint64_t rows, const TextSink& sink,
                       const Context& context) {
  constexpr std::uint64_t kMostRows = (1 << 20) - 1;
  if (rows > kMostRows) {
    throw UsageError(
        fmt::format("a spreadsheet holds {} and there are {}; give --limit, or write csv",
                    count_of(kMostRows, "row"), format_count(rows)));
  }
  auto* write =
      reinterpret_cast<WriteXlsx*>(base::plugin_function("libwordwarp_xlsx.so", kXlsxSymbol));
  // The library writes only to a path.
  const std::string folder = temporary_folder(context.temp_directory);
  const TemporaryFile file = create_temporary(folder, 0600);
  const std::unique_ptr<const char, int (*)(const char*)> remover(
      file.path.empty() ? nullptr : file.path.c_str(), unlink);
  const std::string path = fmt::format("/proc/self/fd/{}", file.file.get());
  Sheet watched = sheet;
  watched.next_row = [&, row = 0U](std::vector<SheetCell>& cells) mutable {
    if (++row % 1024 == 0) base::throw_if_cancelled(context);
    return sheet.next_row(cells);
  };
  if (const char* error = file.file ? write(watched, path, folder) : std::strerror(errno))
    throw OutputError(fmt::format("cannot make a spreadsheet in {}: {}", folder, error));

  std::ifstream bytes(path, std::ios::binary);
  std::string some(std::size_t{1} << 20, '\0');
  while (bytes.read(some.data(), std::ssize(some)).gcount() > 0)
    sink({some.data(), static_cast<std::size_t>(bytes.gcount())});
  if (!bytes.eof()) throw OutputError("cannot read back the spreadsheet from " + folder);
}

}  // namespace wordwarp::io
