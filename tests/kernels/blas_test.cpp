// Built twice: against the emulator's fake of cuBLAS, and against the real one.

#include "device/blas.hpp"

#include <cblas.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "support/gpu.hpp"
#include "support/helpers.hpp"

namespace wordwarp::device {
namespace {

using Cublas = test::OnGpu<testing::Test>;

/// Random matrices with gaps between their columns and between each other, on both sides.
struct Matrices {
  Matrices(int rows, int columns, int count, bool transposed, std::mt19937& random,
           const Stream& stream)
      : leading((transposed ? columns : rows) + static_cast<int>(random() % 3)),
        spacing((leading * (transposed ? rows : columns)) + static_cast<int>(random() % 5)),
        on_host(spacing * count),
        on_device(on_host.size()),
        batch{on_device.data(), leading, spacing, transposed} {
    std::ranges::generate(on_host, [&] { return std::normal_distribution<float>()(random); });
    stream.upload<float>(on_host, on_device);
    stream.synchronize();
  }
  [[nodiscard]] CBLAS_TRANSPOSE operation() const {
    return batch.transposed ? CblasTrans : CblasNoTrans;
  }

  int leading;
  int spacing;
  std::vector<float> on_host;
  Buffer<float> on_device;
  MatrixBatch batch;
};

TEST_F(Cublas, AgreesWithOpenBlas) {
  const Stream stream;
  const Blas blas(stream);
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const auto up_to = [&](unsigned most) { return 1 + static_cast<int>(random() % most); };
    const ProductShape shape{up_to(20), up_to(20), up_to(40), up_to(4)};
    const Matrices a(shape.rows, shape.depth, shape.count, trial % 2 == 1, random, stream);
    const Matrices b(shape.depth, shape.columns, shape.count, trial % 4 > 1, random, stream);
    Matrices c(shape.rows, shape.columns, shape.count, false, random, stream);
    blas.multiply(shape, a.batch, b.batch, c.batch);
    std::vector<float> actual(c.on_host.size());
    stream.download(c.on_device, std::span(actual));
    stream.synchronize();
    for (int i = 0; i < shape.count; ++i) {
      cblas_sgemm(CblasColMajor, a.operation(), b.operation(), shape.rows, shape.columns,
                  shape.depth, 1, &a.on_host[i * a.spacing], a.leading, &b.on_host[i * b.spacing],
                  b.leading, 0, &c.on_host[i * c.spacing], c.leading);
    }
    for (std::size_t i = 0; i < actual.size(); ++i)
      ASSERT_NEAR(actual[i], c.on_host[i], 1e-4) << "trial " << trial;
  }
}

TEST_F(Cublas, RefusesAShortLeadingDimension) {
  const Stream stream;
  const Blas blas(stream);
  const Buffer<float> memory(300);
  const auto error_with = [&](int a, int b, int c) {
    return test::error_of([&] {
      blas.multiply({4, 2, 6, 1}, {memory.data(), a, 0, true}, {memory.data() + 100, b, 0},
                    {memory.data() + 200, c, 0});
      stream.synchronize();
    });
  };
  EXPECT_EQ(error_with(6, 6, 4), "no error");
  for (const std::string& error : {error_with(5, 6, 4), error_with(6, 5, 4), error_with(6, 6, 3)})
    EXPECT_CONTAINS(error, "cuBLAS failed");
}

/// This needs no GPU, so wherever the toolkit is whole, it tries the real library's symbols.
TEST(CublasLibrary, HasEveryFunctionThatWeCall) {
  const std::string error = test::error_of(Blas::require);
  if (error.find("could not be loaded") != std::string::npos) GTEST_SKIP() << error;
  EXPECT_EQ(error, "no error");
}

}  // namespace
}  // namespace wordwarp::device
