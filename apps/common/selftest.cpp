#include "common/selftest.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <utility>

#include "common/console.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/selftest.hpp"

namespace wordwarp::cli {
namespace {

class SelfTest final : public Command {
 public:
  void declare(Options& flags) override { declare_placement(flags, placement_); }

  void run(const Context& context) override {
    utsname system{};
    uname(&system);
    std::string heading = fmt::format("wordwarp {} on {} {} {}\n\n", WORDWARP_VERSION,
                                      system.sysname, system.release, system.machine);
    const auto write = [&](std::string_view text) {
      print(std::exchange(heading, {}).append(text));
    };
    if (!run_selftest(placement_, write, context))
      throw Error("the self-test failed; please report its output");
  }

 private:
  Placement placement_;
};

}  // namespace

CommandEntry selftest_command(const std::string& program) {
  return {"selftest", "Check every kernel on this machine against the CPU",
          fmt::format("  {0} selftest\n  {0} selftest --backend cuda --devices 1\n", program),
          make_command<SelfTest>};
}

}  // namespace wordwarp::cli
