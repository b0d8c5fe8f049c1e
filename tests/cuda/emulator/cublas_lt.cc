// Stands in for cuBLASLt. It refuses a call that breaks a documented precondition. Where the
// library would accept a setting that costs accuracy or speed, it aborts.

#include "cuda/steps/matmul/cublas_lt.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/float_mode.h"
#include "counts.h"
#include "cuda_bf16.h"
#include "launcher.h"
#include "machine.h"

namespace foothill::cuda::lt {

struct Context {
  int device;
};

struct Product {
  ComputeType compute_type;
  DataType scale_type;
  int32_t transposes[2] = {};
  uint32_t epilogue = 1;
  const void* bias = nullptr;
};

struct Layout {
  DataType type;
  int64_t rows;
  int64_t columns;
  int64_t pitch;
  int32_t batches = 1;
  int64_t batch_stride = 0;
};

struct Preference {
  uint64_t most_workspace = 0;
  uint32_t reduction_schemes = 7;
  uint32_t alignments[4] = {256, 256, 256, 256};
};

namespace {

using emulator::Abort;

// An algorithm holds the alignments that it relies on, and then its workspace.
constexpr int kWorkspaceWord = 4;
constexpr size_t kWorkspaceBytes = 4096;

void CountCall(const char* function) {
  const auto lock = emulator::Lock();
  ++emulator::Count(function);
}

int64_t SizeOf(DataType type) { return type == kDouble ? 8 : type == kFloat ? 4 : 2; }

template <class T>
Result Set(T& member, const void* value, size_t bytes) {
  if (bytes != sizeof(T)) return kInvalidValue;
  std::memcpy(static_cast<void*>(&member), value, bytes);
  return kSuccess;
}

template <class T>
Result Destroy(T* object) {
  delete object;
  return kSuccess;
}

// One operand of a call. Rows and columns are those after the transposition.
struct Matrices {
  int64_t rows() const { return transposed ? layout.columns : layout.rows; }
  int64_t columns() const { return transposed ? layout.rows : layout.columns; }
  bool IsAligned(uint64_t bytes) const {
    const uint64_t strides = (layout.pitch | layout.batch_stride) * SizeOf(layout.type);
    return (reinterpret_cast<uintptr_t>(address) | strides) % bytes == 0;
  }

  void* At(int64_t batch, int64_t row, int64_t column) const {
    if (transposed) std::swap(row, column);
    return static_cast<char*>(const_cast<void*>(address)) +
           (batch * layout.batch_stride + column * layout.pitch + row) * SizeOf(layout.type);
  }

  double Get(int64_t batch, int64_t row, int64_t column) const {
    const void* const at = At(batch, row, column);
    if (layout.type == kDouble) return *static_cast<const double*>(at);
    if (layout.type == kFloat) return *static_cast<const float*>(at);
    return layout.type == kFloat16 ? static_cast<const __half*>(at)->Value()
                                   : static_cast<const __nv_bfloat16*>(at)->Value();
  }

  void Put(double value, int64_t batch, int64_t row, int64_t column) const {
    void* const at = At(batch, row, column);
    if (layout.type == kDouble) *static_cast<double*>(at) = value;
    if (layout.type == kFloat) *static_cast<float*>(at) = static_cast<float>(value);
    if (layout.type == kFloat16) *static_cast<__half*>(at) = __half::Nearest(value);
    if (layout.type == kBFloat16) *static_cast<__nv_bfloat16*>(at) = __nv_bfloat16::Nearest(value);
  }

  Layout layout;
  bool transposed = false;
  const void* address = nullptr;
};

struct Call {
  Call(const Product& its, const Layout& of_a, const Layout& of_b, const Layout& of_c,
       const Layout& of_d)
      : product(its),
        a{of_a, its.transposes[0] == kTransposed},
        b{of_b, its.transposes[1] == kTransposed},
        c{of_c},
        d{of_d} {}

  Result Check() const {
    for (const Matrices* its : {&a, &b, &c, &d}) {
      const Layout& layout = its->layout;
      if (std::min(layout.rows, layout.columns) < 1 || layout.pitch < layout.rows ||
          std::max(layout.pitch, layout.columns) > INT32_MAX || layout.batch_stride < 0 ||
          layout.batches != d.layout.batches || layout.batches < 1 || layout.batches > 65535) {
        return kInvalidValue;
      }
    }
    if (a.rows() != d.rows() || b.columns() != d.columns() || a.columns() != b.rows() ||
        c.rows() != d.rows() || c.columns() != d.columns() ||
        (d.layout.batches > 1 && d.layout.batch_stride == 0)) {
      return kInvalidValue;
    }
    const DataType factors = a.layout.type;
    const DataType result = d.layout.type;
    const bool in_double = factors == kDouble;
    if (product.compute_type != (in_double ? kComputeDouble : kComputeFloat)) {
      Abort("a product is computed in less than full precision");
    }
    const bool has_types = b.layout.type == factors && c.layout.type == result &&
                           (result == factors || (result == kFloat && !in_double)) &&
                           product.scale_type == (in_double ? kDouble : kFloat);
    if (!has_types || (product.epilogue == kAddsBias && product.bias == nullptr)) {
      return kInvalidValue;
    }
    return kSuccess;
  }

  template <class T>
  void Run(T alpha, T beta) const {
    const int64_t depth = a.columns();
    const Matrices bias = {{d.layout.type, d.rows(), 1, d.rows()}, false, product.bias};
    std::vector<T> left(d.rows() * depth), right(depth);
    for (int64_t batch = 0; batch < d.layout.batches; ++batch) {
      for (int64_t i = 0; i < std::ssize(left); ++i) left[i] = a.Get(batch, i / depth, i % depth);
      for (int64_t column = 0; column < d.columns(); ++column) {
        for (int64_t k = 0; k < depth; ++k) right[k] = b.Get(batch, k, column);
        for (int64_t row = 0; row < d.rows(); ++row) {
          T sum = 0;
          for (int64_t k = 0; k < depth; ++k) sum += left[row * depth + k] * right[k];
          sum *= alpha;
          if (beta != 0) sum += beta * static_cast<T>(c.Get(batch, row, column));
          if (product.epilogue == kAddsBias) sum += static_cast<T>(bias.Get(0, row, 0));
          d.Put(sum, batch, row, column);
        }
      }
    }
  }

  Product product;
  Matrices a, b, c, d;
};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

Result cublasLtCreate(Context** context) {
  static Context contexts[emulator::kDevices];
  *context = &contexts[emulator::CurrentDevice()];
  (*context)->device = emulator::CurrentDevice();
  return kSuccess;
}

Result cublasLtMatmulDescCreate(Product** product, ComputeType compute_type, DataType scale_type) {
  *product = new Product{compute_type, scale_type};
  return kSuccess;
}

Result cublasLtMatmulDescDestroy(Product* product) { return Destroy(product); }

Result cublasLtMatmulDescSetAttribute(Product* product, ProductAttribute attribute,
                                      const void* value, size_t bytes) {
  if (attribute == kEpilogue) return Set(product->epilogue, value, bytes);
  if (attribute == kBias) return Set(product->bias, value, bytes);
  return Set(product->transposes[attribute == kTransposeA ? 0 : 1], value, bytes);
}

Result cublasLtMatrixLayoutCreate(Layout** layout, DataType type, uint64_t rows, uint64_t columns,
                                  int64_t pitch) {
  *layout = new Layout{type, static_cast<int64_t>(rows), static_cast<int64_t>(columns), pitch};
  return kSuccess;
}

Result cublasLtMatrixLayoutDestroy(Layout* layout) { return Destroy(layout); }

Result cublasLtMatrixLayoutSetAttribute(Layout* layout, LayoutAttribute attribute,
                                        const void* value, size_t bytes) {
  return attribute == kBatchCount ? Set(layout->batches, value, bytes)
                                  : Set(layout->batch_stride, value, bytes);
}

Result cublasLtMatmulPreferenceCreate(Preference** preference) {
  *preference = new Preference;
  return kSuccess;
}

Result cublasLtMatmulPreferenceDestroy(Preference* preference) { return Destroy(preference); }

Result cublasLtMatmulPreferenceSetAttribute(Preference* preference, PreferenceAttribute attribute,
                                            const void* value, size_t bytes) {
  if (attribute == kMostWorkspace) return Set(preference->most_workspace, value, bytes);
  if (attribute == kReductionSchemes) return Set(preference->reduction_schemes, value, bytes);
  return Set(preference->alignments[attribute - kAlignmentA], value, bytes);
}

// The library need not have an algorithm for every product. This one has none for a depth of 13,
// and none that adds a bias for a depth of 11.
Result cublasLtMatmulAlgoGetHeuristic(Context* /*context*/, Product* product, Layout* a, Layout* b,
                                      Layout* c, Layout* d, Preference* preference, int wanted,
                                      Choice* choices, int* count) {
  CountCall(__func__);
  const Call call(*product, *a, *b, *c, *d);
  if (const Result result = call.Check(); result != kSuccess) return result;
  if (wanted < 1) return kInvalidValue;
  if (preference->reduction_schemes != kReducesInComputeType) {
    Abort("partial sums may be added in the type of the result");
  }
  int major = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, emulator::CurrentDevice());
  if (preference->most_workspace < uint64_t{major >= 9 ? 32U : 4U} << 20) {
    Abort("a product is offered less workspace than the library wants");
  }
  *count = 0;
  if (call.a.columns() == 13) return kNotSupported;
  if (call.a.columns() == 11 && product->epilogue == kAddsBias) return kSuccess;
  Choice& choice = choices[(*count)++] = {};
  std::copy_n(preference->alignments, 4, choice.algorithm.data);
  choice.workspace_bytes = call.a.columns() > 16 ? kWorkspaceBytes : 0;
  choice.algorithm.data[kWorkspaceWord] = choice.workspace_bytes;
  return kSuccess;
}

Result cublasLtMatmul(Context* context, Product* product, const void* alpha, const void* a,
                      Layout* of_a, const void* b, Layout* of_b, const void* beta, const void* c,
                      Layout* of_c, void* d, Layout* of_d, const Algorithm* algorithm,
                      void* workspace, size_t workspace_bytes, CUstream_st* stream) {
  CountCall(__func__);
  Call call(*product, *of_a, *of_b, *of_c, *of_d);
  if (const Result result = call.Check(); result != kSuccess) return result;
  const void* const addresses[] = {a, b, c, d};
  Matrices* const operands[] = {&call.a, &call.b, &call.c, &call.d};
  for (int k = 0; k < 4; ++k) {
    operands[k]->address = addresses[k];
    if (!operands[k]->IsAligned(algorithm->data[k]))
      Abort("a matrix is less aligned than was said");
  }
  if (context->device != emulator::CurrentDevice() || d == a || d == b ||
      workspace_bytes < algorithm->data[kWorkspaceWord] ||
      reinterpret_cast<uintptr_t>(workspace) % 256 != 0 ||
      reinterpret_cast<uintptr_t>(product->bias) % algorithm->data[3] != 0) {
    return kInvalidValue;
  }
  const bool in_double = product->scale_type == kDouble;
  const auto read = [&](const void* scalar) {
    return in_double ? *static_cast<const double*>(scalar) : *static_cast<const float*>(scalar);
  };
  const auto work = [=, factor = read(alpha), kept = read(beta)] {
    const DefaultFloatMode mode;
    if (workspace_bytes > 0) std::memset(workspace, 0x7F, workspace_bytes);
    in_double ? call.Run<double>(factor, kept) : call.Run<float>(factor, kept);
  };
  return emulator::QueueWork(stream, work) == cudaSuccess ? kSuccess : kInvalidValue;
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace foothill::cuda::lt
