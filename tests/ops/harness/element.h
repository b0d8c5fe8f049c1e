#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "acl/acl.h"

// Elements of any dtype, with the dtype known only at run time.
namespace foothill::test {

// Holds every int64 exactly, and is wide enough to check DOUBLE results.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

using Bytes = std::vector<uint8_t>;
using DTypes = std::vector<aclDataType>;

struct DTypeInfo {
  const char* name = "another dtype";
  int64_t size = 0;
  int digits = 0;        // Of the significand; 0 for an integer.
  int max_exponent = 0;  // The largest value is just below 2^(max_exponent + 1).
};

const DTypeInfo& Info(aclDataType dtype);
inline int64_t SizeOf(aclDataType dtype) { return Info(dtype).size; }
inline bool IsInteger(aclDataType dtype) { return Info(dtype).digits == 0; }

inline const DTypes kFloats = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
inline const DTypes kReals = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE};
inline const DTypes kIntegers = {ACL_INT8, ACL_UINT8, ACL_INT16, ACL_INT32, ACL_INT64};
inline const DTypes kNumbers = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE, ACL_INT8,
                                ACL_UINT8, ACL_INT16,   ACL_INT32, ACL_INT64};
// In the order of promotion.
inline const DTypes kWithBool = {ACL_BOOL,  ACL_UINT8,   ACL_INT8, ACL_INT16, ACL_INT32,
                                 ACL_INT64, ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE};

bool Contains(const DTypes& dtypes, aclDataType dtype);

// The twelve dtypes that some operator takes.
const DTypes& AllDTypes();

// The spacing of a floating-point dtype at `value`.
double Ulp(aclDataType dtype, double value);

// The bits of one element, lowest first. Those beyond its size are ignored.
struct Element {
  uint64_t low = 0;
  uint64_t high = 0;
};

// Rounds to a floating-point dtype. For an integer dtype it truncates, saturates and takes NaN as
// 0.
Element Encode(aclDataType dtype, double value);

// Like Encode, but exact for every INT64 and UINT64.
Element EncodeScalar(aclDataType dtype, Real value);

// BOOL gives its byte, and a complex value off the real axis gives NaN. So whatever is true as an
// input is unequal to 0, and only a proper 1 or 0 passes as a result.
Real Decode(aclDataType dtype, const void* element);

// A right result, and how far from it a result may lie. No tolerance also fixes the sign of zero.
struct Bounded {
  Real value = 0;
  double tolerance = 0;
};

// Whether `found`, of type `dtype`, is a right result.
bool Matches(Real found, const Bounded& right, aclDataType dtype);
// Ends a sentence about an element that is not.
std::string Mismatch(Real found, const Bounded& right);

// Elements side by side in host memory.
class Array {
 public:
  Array(aclDataType dtype, int64_t count)
      : dtype_(dtype), element_size_(SizeOf(dtype)), bytes_(count * element_size_) {}

  aclDataType dtype() const { return dtype_; }
  int64_t size() const { return static_cast<int64_t>(bytes_.size()) / element_size_; }
  const Bytes& bytes() const { return bytes_; }
  uint8_t* data() { return bytes_.data(); }

  Real operator[](int64_t index) const { return Decode(dtype_, &bytes_[index * element_size_]); }
  void Set(int64_t index, Element element);

 private:
  aclDataType dtype_;
  int64_t element_size_;
  Bytes bytes_;
};

// Copies `count` elements of `size` bytes. The steps are in bytes.
void CopyElements(uint8_t* to, int64_t to_step, const uint8_t* from, int64_t from_step,
                  int64_t count, int64_t size);

}  // namespace foothill::test
