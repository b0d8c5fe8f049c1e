#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>

#include "acl/acl_base.h"

namespace foothill {

// An aclDataType, or any other number that a caller passed as one. Those that operators compute on
// have names here.
enum class DType : int32_t {
  kFloat = ACL_FLOAT,
  kFloat16 = ACL_FLOAT16,
  kBFloat16 = ACL_BF16,
  kDouble = ACL_DOUBLE,
  kInt8 = ACL_INT8,
  kInt16 = ACL_INT16,
  kInt32 = ACL_INT32,
  kInt64 = ACL_INT64,
  kInt4 = ACL_INT4,
  kUint8 = ACL_UINT8,
  kBool = ACL_BOOL,
  kComplex64 = ACL_COMPLEX64,
  kComplex128 = ACL_COMPLEX128,
};

struct DTypeFacts {
  const char* name = nullptr;
  int size = 0;
};
// By the number of the dtype.
extern const std::array<DTypeFacts, 64> kDTypeFacts;

// Bytes per element; 0 for strings, sub-byte types and numbers that are no data type.
inline int SizeOf(DType dtype) {
  const auto index = static_cast<uint32_t>(dtype);
  return index < kDTypeFacts.size() ? kDTypeFacts[index].size : 0;
}

// Whether aclDataType has this value, ACL_DT_UNDEFINED included.
bool IsKnown(DType dtype);

// Prints the name that the API reference uses, such as FLOAT16.
std::ostream& operator<<(std::ostream& out, DType dtype);

class DTypeSet {
 public:
  static constexpr int kCapacity = 64;

  constexpr DTypeSet(std::initializer_list<DType> members) {
    for (const DType member : members) bits_ |= uint64_t{1} << static_cast<int>(member);
  }

  constexpr bool Contains(DType dtype) const {
    const auto index = static_cast<uint32_t>(dtype);
    return index < kCapacity && ((bits_ >> index) & 1) != 0;
  }

  friend constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  uint64_t bits_ = 0;
};

std::ostream& operator<<(std::ostream& out, DTypeSet set);

// The types that are computed in float32.
inline constexpr DTypeSet kFloatTypes = {DType::kFloat, DType::kFloat16, DType::kBFloat16};
inline constexpr DTypeSet kIntegerTypes = {DType::kInt8, DType::kInt16, DType::kInt32,
                                           DType::kInt64, DType::kUint8};
inline constexpr DTypeSet kRealTypes = kFloatTypes | DTypeSet{DType::kDouble};
inline constexpr DTypeSet kComplexTypes = {DType::kComplex64, DType::kComplex128};

}  // namespace foothill
