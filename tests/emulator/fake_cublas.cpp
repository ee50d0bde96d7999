// cuBLAS as its manual describes it, and no kinder: matrices are column-major, scalars are read
// from the host during the call, C is not read when beta is 0, and what is undefined is a fault.

#include <cublas_v2.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "emulator/fault.hpp"
#include "emulator/library_call.hpp"
#include "emulator/runtime_state.hpp"

struct cublasContext {  // NOLINT(readability-identifier-naming): NVIDIA's name.
  int device;
  cudaStream_t stream = nullptr;
};

namespace wordwarp::emulator {
namespace {

std::atomic<std::uint64_t> calls = 0;
std::mutex handles_mutex;
std::map<cublasHandle_t, std::unique_ptr<cublasContext>> handles;

bool is_live(cublasHandle_t handle) {
  const std::scoped_lock lock(handles_mutex);
  return handles.contains(handle);
}

cublasStatus_t create(cublasHandle_t* handle) {
  if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  if (guarded([] { return cudaSuccess; }) != cudaSuccess) return CUBLAS_STATUS_NOT_INITIALIZED;
  auto owned = std::make_unique<cublasContext>(cublasContext{current_device()});
  *handle = owned.get();
  const std::scoped_lock lock(handles_mutex);
  handles[*handle] = std::move(owned);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t destroy(cublasHandle_t handle) {
  const std::scoped_lock lock(handles_mutex);
  return handles.erase(handle) == 1 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t set_stream(cublasHandle_t handle, cudaStream_t stream) {
  if (!is_live(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

const char* describe(cublasStatus_t status) {
  return status == CUBLAS_STATUS_INVALID_VALUE
             ? "an unsupported value or parameter was passed to the function"
             : "the library was not initialized";
}

/// op(X) for each of a batch.
struct Operand {
  const float* data;
  cublasOperation_t operation;
  int rows;
  int columns;
  std::int64_t leading;
  std::int64_t spacing;

  [[nodiscard]] int stored_rows() const { return operation == CUBLAS_OP_N ? rows : columns; }
  [[nodiscard]] int stored_columns() const { return operation == CUBLAS_OP_N ? columns : rows; }
  [[nodiscard]] bool is_valid() const {
    return (operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C) &&
           rows >= 0 && columns >= 0 && leading >= std::max(1, stored_rows());
  }
  [[nodiscard]] std::int64_t floats() const {
    return rows == 0 || columns == 0 ? 0 : ((stored_columns() - 1) * leading) + stored_rows();
  }
  [[nodiscard]] std::int64_t index(int batch, int row, int column) const {
    return (batch * spacing) +
           (operation == CUBLAS_OP_N ? row + (column * leading) : column + (row * leading));
  }
  [[nodiscard]] const float* end(int count) const {
    return data + ((count - 1) * spacing) + floats();
  }
};

void multiply_now(const Operand& a, const Operand& b, const Operand& c, float alpha, float beta,
                  int count) {
  for (const Operand& read : {a, b}) {
    if (read.floats() > 0) read_span(read.data, read.end(count) - read.data);
  }
  const std::span<float> out = written_span(const_cast<float*>(c.data), c.end(count) - c.data);
  for (int batch = 0; batch < count; ++batch) {
    for (int column = 0; column < c.columns; ++column) {
      for (int row = 0; row < c.rows; ++row) {
        float sum = 0;
        for (int i = 0; i < a.columns && alpha != 0; ++i)
          sum += a.data[a.index(batch, row, i)] * b.data[b.index(batch, i, column)];
        float& value = out[c.index(batch, row, column)];
        value = (alpha * sum) + (beta == 0 ? 0 : beta * value);
      }
    }
  }
}

cublasStatus_t multiply(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                        int m, int n, int k, const float* alpha, const float* a_data, int lda,
                        long long stride_a, const float* b_data, int ldb, long long stride_b,
                        const float* beta, float* c_data, int ldc, long long stride_c, int count) {
  if (!is_live(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  const Operand a{a_data, transa, m, k, lda, stride_a};
  const Operand b{b_data, transb, k, n, ldb, stride_b};
  const Operand c{c_data, CUBLAS_OP_N, m, n, ldc, stride_c};
  if (!a.is_valid() || !b.is_valid() || !c.is_valid() || count < 0 || alpha == nullptr ||
      beta == nullptr)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (handle->device != current_device()) fault("a cuBLAS handle is used on another device");
  if (handle->stream == nullptr) fault("cuBLAS was left on the default stream");
  ++calls;
  if (c.floats() == 0 || count == 0) return CUBLAS_STATUS_SUCCESS;
  if (count > 1 && stride_c < c.floats()) fault("the results of a batched product overlap");
  for (const Operand& read : {a, b}) {
    if (read.data < c.end(count) && c.data < read.end(count))
      fault("a product overwrites one of its factors");
  }
  enqueue_library_call(handle->stream, [=, scale = *alpha, kept = *beta] {
    multiply_now(a, b, c, scale, kept, count);
  });
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

std::uint64_t cublas_calls() { return calls; }

void* cublas_function(std::string_view name) {
  const std::map<std::string_view, void*> functions{
      {"cublasCreate_v2", fake_of<decltype(cublasCreate_v2)>(create)},
      {"cublasDestroy_v2", fake_of<decltype(cublasDestroy_v2)>(destroy)},
      {"cublasSetStream_v2", fake_of<decltype(cublasSetStream_v2)>(set_stream)},
      {"cublasGetStatusString", fake_of<decltype(cublasGetStatusString)>(describe)},
      {"cublasSgemmStridedBatched", fake_of<decltype(cublasSgemmStridedBatched)>(multiply)}};
  return functions.contains(name) ? functions.at(name) : nullptr;
}

}  // namespace wordwarp::emulator
