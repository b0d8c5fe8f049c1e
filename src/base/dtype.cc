#include "base/dtype.h"

#include <array>
#include <ostream>

namespace foothill {

constinit const std::array<DTypeFacts, DTypeSet::kCapacity> kDTypeFacts = [] {
  std::array<DTypeFacts, DTypeSet::kCapacity> facts{};
  facts[ACL_FLOAT] = {"FLOAT", 4};
  facts[ACL_FLOAT16] = {"FLOAT16", 2};
  facts[ACL_INT8] = {"INT8", 1};
  facts[ACL_INT32] = {"INT32", 4};
  facts[ACL_UINT8] = {"UINT8", 1};
  facts[ACL_INT16] = {"INT16", 2};
  facts[ACL_UINT16] = {"UINT16", 2};
  facts[ACL_UINT32] = {"UINT32", 4};
  facts[ACL_INT64] = {"INT64", 8};
  facts[ACL_UINT64] = {"UINT64", 8};
  facts[ACL_DOUBLE] = {"DOUBLE", 8};
  facts[ACL_BOOL] = {"BOOL", 1};
  facts[ACL_STRING] = {"STRING", 0};
  facts[ACL_COMPLEX64] = {"COMPLEX64", 8};
  facts[ACL_COMPLEX128] = {"COMPLEX128", 16};
  facts[ACL_BF16] = {"BFLOAT16", 2};
  facts[ACL_INT4] = {"INT4", 0};
  facts[ACL_UINT1] = {"UINT1", 0};
  facts[ACL_COMPLEX32] = {"COMPLEX32", 4};
  facts[ACL_HIFLOAT8] = {"HIFLOAT8", 1};
  facts[ACL_FLOAT8_E5M2] = {"FLOAT8_E5M2", 1};
  facts[ACL_FLOAT8_E4M3FN] = {"FLOAT8_E4M3FN", 1};
  facts[ACL_FLOAT8_E8M0] = {"FLOAT8_E8M0", 1};
  facts[ACL_FLOAT4_E2M1] = {"FLOAT4_E2M1", 0};
  facts[ACL_FLOAT4_E1M2] = {"FLOAT4_E1M2", 0};
  return facts;
}();

namespace {

DTypeFacts FactsOf(DType dtype) {
  if (static_cast<int>(dtype) == ACL_DT_UNDEFINED) return {"UNDEFINED", 0};
  const auto index = static_cast<uint32_t>(dtype);
  return index < kDTypeFacts.size() ? kDTypeFacts[index] : DTypeFacts{};
}

}  // namespace

bool IsKnown(DType dtype) { return FactsOf(dtype).name != nullptr; }

std::ostream& operator<<(std::ostream& out, DType dtype) {
  if (IsKnown(dtype)) return out << FactsOf(dtype).name;
  return out << static_cast<int>(dtype) << " (no aclDataType)";
}

std::ostream& operator<<(std::ostream& out, DTypeSet set) {
  const char* separator = "";
  for (int index = 0; index < DTypeSet::kCapacity; ++index) {
    const auto dtype = static_cast<DType>(index);
    if (!set.Contains(dtype)) continue;
    out << separator << dtype;
    separator = ", ";
  }
  return out;
}

}  // namespace foothill
