#include "cuda/steps/matmul/gemm.h"

#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "cuda/steps/matmul/cublas_lt.h"

#define FOOTHILL_LT_TRY(function, ...) \
  FOOTHILL_TRY(CheckResult(#function, functions.function(__VA_ARGS__)))

namespace foothill::cuda {
namespace {

Status CheckResult(const char* function, lt::Result result) {
  if (result == lt::kSuccess) return {};
  const bool lacks_memory = result == lt::kAllocFailed;
  const char* const remedy =
      "; if that library does not suit the driver, name another in FOOTHILL_CUBLASLT";
  return Error(lacks_memory ? ACL_ERROR_RT_MEMORY_ALLOCATION : ACL_ERROR_RT_INTERNAL_ERROR,
               "CUDA's cublasLt", function, " has failed with status ", static_cast<int>(result),
               lacks_memory                    ? ", out of memory"
               : result == lt::kNotInitialized ? remedy
                                               : "");
}

// The library stays loaded for good.
Status OpenLibrary(lt::Functions* functions) {
  const char* const named = std::getenv("FOOTHILL_CUBLASLT");
  const bool is_named = named != nullptr && *named != '\0';
  void* library = dlopen(is_named ? named : "libcublasLt.so.13", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr && !is_named) library = dlopen("libcublasLt.so.12", RTLD_NOW | RTLD_LOCAL);
  bool found = library != nullptr;
#define FOOTHILL_FIND(name, ...)                                                   \
  found = found && (functions->name = reinterpret_cast<decltype(functions->name)>( \
                        dlsym(library, "cublasLt" #name))) != nullptr;
  FOOTHILL_LT_FUNCTIONS(FOOTHILL_FIND)
#undef FOOTHILL_FIND
  if (found) return {};
  return Error(ACL_ERROR_API_NOT_SUPPORT, "a product on CUDA needs cuBLASLt, which does not load (",
               dlerror(),
               "); expected libcublasLt.so.13 or libcublasLt.so.12 on the loader's path, or its "
               "path in FOOTHILL_CUBLASLT");
}

lt::DataType DataTypeOf(DType dtype) {
  if (dtype == DType::kFloat16) return lt::kFloat16;
  if (dtype == DType::kBFloat16) return lt::kBFloat16;
  return dtype == DType::kDouble ? lt::kDouble : lt::kFloat;
}

template <class T>
using Owned = std::unique_ptr<T, lt::Result (*)(T*)>;

// The library's description of a Gemm.
class Descriptors {
 public:
  explicit Descriptors(const lt::Functions& functions)
      : product(nullptr, functions.MatmulDescDestroy),
        a(nullptr, functions.MatrixLayoutDestroy),
        b(nullptr, functions.MatrixLayoutDestroy),
        d(nullptr, functions.MatrixLayoutDestroy) {}

  Status Make(const lt::Functions& functions, const Gemm& gemm, const std::byte* bias) {
    const bool in_double = gemm.result_type == DType::kDouble;
    lt::Product* made = nullptr;
    FOOTHILL_LT_TRY(MatmulDescCreate, &made, in_double ? lt::kComputeDouble : lt::kComputeFloat,
                    in_double ? lt::kDouble : lt::kFloat);
    product.reset(made);
    const auto set = [&](lt::ProductAttribute attribute, auto value) {
      FOOTHILL_LT_TRY(MatmulDescSetAttribute, made, attribute, &value, sizeof(value));
      return Status();
    };
    if (gemm.a.transposed) FOOTHILL_TRY(set(lt::kTransposeA, lt::kTransposed));
    if (gemm.b.transposed) FOOTHILL_TRY(set(lt::kTransposeB, lt::kTransposed));
    if (gemm.has_bias) {
      FOOTHILL_TRY(set(lt::kEpilogue, lt::kAddsBias));
      FOOTHILL_TRY(set(lt::kBias, static_cast<const void*>(bias)));
    }
    const auto lay_out = [&](Owned<lt::Layout>& owner, const Gemm::Layout& its, DType dtype,
                             int64_t rows, int64_t columns) {
      if (its.transposed) std::swap(rows, columns);
      lt::Layout* layout = nullptr;
      FOOTHILL_LT_TRY(MatrixLayoutCreate, &layout, DataTypeOf(dtype), rows, columns, its.pitch);
      owner.reset(layout);
      if (gemm.batches == 1) return Status();
      const auto count = static_cast<int32_t>(gemm.batches);
      FOOTHILL_LT_TRY(MatrixLayoutSetAttribute, layout, lt::kBatchCount, &count, sizeof(count));
      FOOTHILL_LT_TRY(MatrixLayoutSetAttribute, layout, lt::kBatchStride, &its.batch_stride,
                      sizeof(its.batch_stride));
      return Status();
    };
    FOOTHILL_TRY(lay_out(a, gemm.a, gemm.factor_type, gemm.rows, gemm.depth));
    FOOTHILL_TRY(lay_out(b, gemm.b, gemm.factor_type, gemm.depth, gemm.columns));
    return lay_out(d, gemm.d, gemm.result_type, gemm.rows, gemm.columns);
  }

  Owned<lt::Product> product;
  Owned<lt::Layout> a, b, d;
};

// One call of the library.
struct Call {
  lt::Context* context = nullptr;
  std::optional<lt::Choice> choice;
};

class Library {
 public:
  static Library& Get() {
    static auto& library = *new Library;
    return library;
  }

  // Valid once Prepare has succeeded.
  const lt::Functions& functions() const { return functions_; }

  // The calling thread has entered the GPU.
  Status Prepare(const GpuFacts& gpu, const Gemm& gemm, const std::byte* bias, Call* call) {
    constexpr size_t kMostChoices = 4096;
    const std::lock_guard lock(mutex_);
    if (!is_open_) FOOTHILL_TRY(OpenLibrary(&functions_));
    is_open_ = true;
    OnGpu& its = gpus_[gpu.ordinal];
    if (its.context == nullptr) {
      FOOTHILL_TRY(CheckResult("Create", functions_.Create(&call->context)));
      its.context = call->context;
    }
    call->context = its.context;
    if (const auto known = its.choices.find(gemm); known != its.choices.end()) {
      call->choice = known->second;
      return {};
    }
    FOOTHILL_TRY(Choose(gpu, gemm, bias, call));
    if (its.choices.size() == kMostChoices) its.choices.clear();
    its.choices.emplace(gemm, call->choice);
    return {};
  }

 private:
  struct OnGpu {
    lt::Context* context = nullptr;
    std::map<Gemm, std::optional<lt::Choice>> choices;
  };

  // Unless it is told otherwise, the heuristic assumes an alignment of 256 bytes, and may add
  // partial sums in the type of the result.
  Status Choose(const GpuFacts& gpu, const Gemm& gemm, const std::byte* bias, Call* call) const {
    const lt::Functions& functions = functions_;
    Descriptors its(functions);
    FOOTHILL_TRY(its.Make(functions, gemm, bias));
    lt::Preference* preference = nullptr;
    FOOTHILL_LT_TRY(MatmulPreferenceCreate, &preference);
    const Owned<lt::Preference> owner(preference, functions.MatmulPreferenceDestroy);
    const auto set = [&](lt::PreferenceAttribute attribute, auto value) {
      FOOTHILL_LT_TRY(MatmulPreferenceSetAttribute, preference, attribute, &value, sizeof(value));
      return Status();
    };
    FOOTHILL_TRY(set(lt::kMostWorkspace, uint64_t{gpu.architecture >= 90 ? 32U : 4U} << 20));
    FOOTHILL_TRY(set(lt::kReductionSchemes, lt::kReducesInComputeType));
    FOOTHILL_TRY(set(lt::kAlignmentA, gemm.a.alignment));
    FOOTHILL_TRY(set(lt::kAlignmentB, gemm.b.alignment));
    FOOTHILL_TRY(set(lt::kAlignmentC, gemm.d.alignment));
    FOOTHILL_TRY(set(lt::kAlignmentD, gemm.d.alignment));
    lt::Choice choice = {};
    int count = 0;
    const lt::Result result =
        functions.MatmulAlgoGetHeuristic(call->context, its.product.get(), its.a.get(), its.b.get(),
                                         its.d.get(), its.d.get(), preference, 1, &choice, &count);
    if (result == lt::kNotSupported) return {};
    if (result == lt::kSuccess && count > 0 && choice.state == lt::kSuccess) call->choice = choice;
    return CheckResult("MatmulAlgoGetHeuristic", result);
  }

  std::mutex mutex_;
  bool is_open_ = false;
  lt::Functions functions_ = {};
  std::map<int, OnGpu> gpus_;
};

Status Multiply(const Call& call, const Gemm& gemm, const GemmAddresses& at, std::byte* workspace,
                cudaStream_t stream) {
  static constexpr float kFloats[] = {0, 1};
  static constexpr double kDoubles[] = {0, 1};
  const auto scalar = [&](bool is_one) -> const void* {
    if (gemm.result_type == DType::kDouble) return &kDoubles[is_one ? 1 : 0];
    return &kFloats[is_one ? 1 : 0];
  };
  const lt::Functions& functions = Library::Get().functions();
  Descriptors its(functions);
  FOOTHILL_TRY(its.Make(functions, gemm, at.bias));
  FOOTHILL_LT_TRY(Matmul, call.context, its.product.get(), scalar(true), at.a, its.a.get(), at.b,
                  its.b.get(), scalar(gemm.accumulates), at.d, its.d.get(), at.d, its.d.get(),
                  &call.choice->algorithm, workspace, call.choice->workspace_bytes, stream);
  return {};
}

}  // namespace

bool AddGemm(const Job& job, const Gemm& gemm, const GemmAddresses& addresses) {
  Call call;
  Status status = Library::Get().Prepare(job.gpu, gemm, addresses.bias, &call);
  if (!status.ok()) {
    job.Refuse(std::move(status));
    return true;
  }
  if (!call.choice) return false;
  const Job part = job.Part();
  auto* const workspace = part.Take<std::byte>(static_cast<int64_t>(call.choice->workspace_bytes));
  job.AddCall(
      [=](cudaStream_t stream) { return Multiply(call, gemm, addresses, workspace, stream); });
  return true;
}

}  // namespace foothill::cuda
