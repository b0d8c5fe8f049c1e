#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "aclnn/acl_meta.h"
#include "base/dtype.h"
#include "base/scalar.h"
#include "base/status.h"
#include "base/view.h"

namespace foothill {

// What a launch checks of a tensor's memory, beyond that the tensor lies within its allocation.
enum class Usage : uint8_t {
  kPlain,
  kMayOverrun,  // ggml allocates too little for it, so it may reach into the allocation's slack
  kConvert,     // aclnnTransMatmulWeight converts it
  kConverted,   // it is tagged FRACTAL_NZ, so it must hold a result of that operator
};

// A tensor as aclCreateTensor was given it. Nothing here has been checked.
struct TensorLayout {
  DType dtype = DType::kFloat;
  int32_t format = ACL_FORMAT_ND;
  int64_t offset = 0;
  uint64_t storage_rank = 0;
  int rank = 0;              // If it exceeds kMaxRank, the arrays hold nothing.
  bool has_strides = false;  // Without them, the order is row-major.
  std::array<int64_t, kMaxRank> sizes{};
  std::array<int64_t, kMaxRank> strides{};
};

enum class Access { kRead, kWrite, kReadWrite };

// Changes a layout before it is checked, for a leniency that clients rely on.
using LayoutAdapter = Status (*)(const char* name, const void* data, TensorLayout& layout);

enum ParameterFlag : uint8_t {
  // Null gives an argument that is not Given(), or a list of none.
  kOptional = 1,
  // The tensor's axes have fixed meanings, which its format may not contradict.
  kChannelsFirst = 2,
  // An unsupported tensor still counts among those that a repeatable executor numbers.
  kKeepsSlot = 4,
  // The argument may be anything, and counts as null, unless the Bool before it is true.
  kOnlyIfTrue = 8,
  // The scalar, or each of a list, may be complex.
  kMayBeComplex = 16,
};

// A parameter of phase one. Each tensor, null or not, gets the next slot.
struct Parameter {
  // Those up to kText are pointers.
  enum class Kind : uint8_t {
    kTensor,
    kTensorList,
    kScalar,
    kScalarList,
    kIntArray,
    kBoolArray,
    kFloatArray,
    kText,
    kInteger,
    kUnsigned,
    kReal,
    kBool,
    kType,
    kIgnored,
    kUnsupported
  };

  constexpr bool Has(ParameterFlag flag) const { return (flags & flag) != 0; }

  // The options that a declaration may give.
  constexpr void Set(ParameterFlag flag) { flags |= flag; }
  constexpr void Set(Usage its_usage) { usage = its_usage; }
  constexpr void Set(LayoutAdapter adapter) { adapt = adapter; }

  const char* name;
  Kind kind;
  Access access = Access::kRead;
  DTypeSet dtypes = {};
  uint8_t flags = 0;
  Usage usage = Usage::kPlain;
  LayoutAdapter adapt = nullptr;
  int64_t low = INT64_MIN;  // the range of a kInteger
  int64_t high = INT64_MAX;
  const char* feature = nullptr;  // what a kUnsupported would ask for
};

// An aclScalar as a planner gets it. Of a complex one, the Scalar is the real part.
struct ScalarArgument : Scalar {
  bool Given() const { return name != nullptr; }

  const char* name = nullptr;
  bool is_complex = false;
  double imaginary = 0;
};

// An array of the host's as a planner gets it. The values last until the planner returns.
template <class Element>
struct ArrayArgument : std::span<const Element> {
  bool Given() const { return name != nullptr; }

  const char* name = nullptr;
};
using IntArray = ArrayArgument<int64_t>;
using BoolArray = ArrayArgument<uint8_t>;  // any value but 0 is true
using FloatArray = ArrayArgument<float>;
using ScalarList = ArrayArgument<ScalarArgument>;

// Makes the checks that hold for every operator: rank, dtype, format, extents and output strides.
// `*view` must be new, since clearing it again would slow small calls.
Status MakeView(const Parameter& parameter, const TensorLayout& layout, int slot, View* view);

}  // namespace foothill
