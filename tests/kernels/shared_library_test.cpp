#include "device/shared_library.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "support/helpers.hpp"

namespace wordwarp::device {
namespace {

TEST(SharedLibrary, IsFoundWherePipPutsIt) {
  const test::Folder folder;
  const std::string packages = "lib/python3.12/site-packages/nvidia/";
  setenv("VIRTUAL_ENV", folder.path().c_str(), 1);
  for (const std::string package : {"cublas", "cu13"}) {
    std::filesystem::create_directories(folder.path(packages + package + "/lib"));
    const std::string path = folder.write(packages + package + "/lib/lib" + package + ".so.99", "");
    EXPECT_EQ(find_in_python_packages("lib" + package + ".so.99"), std::vector{path});
  }
  EXPECT_TRUE(find_in_python_packages("libnone.so.99").empty());
}

}  // namespace
}  // namespace wordwarp::device
