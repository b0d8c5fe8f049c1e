#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <span>
#include <string_view>
#include <vector>

#include "aclnn/acl_meta.h"
#include "harness/distributions.h"
#include "harness/element.h"
#include "harness/rng.h"

// What a row of operator_table.cc says about an operator.
namespace foothill::test {

// The arguments other than tensors, of all operators. Each operator reads its own.
struct Attributes {
  int64_t dim = -1;
  bool keep_dim = false;
  int64_t k = 1;
  double eps = -1;
  int64_t count = 0;
  double lambda = 1;
  int64_t seed = 0;
  int64_t offset = 0;
};

// The arguments of phase one.
struct Call : Attributes {
  std::vector<aclTensor*> t;
  uint64_t* size = nullptr;
  aclOpExecutor** executor = nullptr;
};

enum class Role : uint8_t { kIn, kOut, kInOut };

struct Parameter {
  const char* name;
  Role role;
  DTypes dtypes = {};  // If empty, the dtype is that of the first tensor.
  Distribution usual = {};
  Distribution special = Specials();

  bool Read() const { return role != Role::kOut; }
  bool Written() const { return role != Role::kIn; }
};

enum class ShapeRule : uint8_t {
  kSame,        // All tensors have one shape.
  kBroadcast,   // The inputs broadcast to the shape of the output.
  kAlongAxis,   // All tensors have one shape, and slices along `dim` are independent.
  kSelectAxis,  // Each output has one element for each slice along `dim`.
  kSelectAll,   // The output has one element.
};

// A right result, and how far from it a result may lie. No tolerance also fixes the sign of zero.
struct Expected {
  Real value = 0;
  double tolerance = 0;
};

// One slice of the inputs. It is the whole of them, broadcast, if the operator has no `dim`.
struct Slice {
  const Attributes& attributes;
  aclDataType dtype;  // Of the first output.
  bool any_double;    // Whether any tensor of the call is DOUBLE.
  std::span<const std::vector<Real>> inputs;
};

// Fills `results` with the slice's part of the first output, then of the second.
using Reference = std::function<void(const Slice& slice, std::span<Expected> results)>;

// A value of an attribute that must be rejected, for slices of `length` elements.
struct BadAttribute {
  const char* name;
  void (*spoil)(Attributes& attributes, int64_t length);
};

struct Operator {
  const char* name;
  aclnnStatus (*phase_one)(const Call& call);
  aclnnStatus (*phase_two)(void*, uint64_t, aclOpExecutor*, aclrtStream);
  ShapeRule rule;
  std::vector<Parameter> tensors;  // In the order of the prototype.
  Reference reference;
  // Draws valid attributes for slices of `length` elements. The rule covers dim and keepDim.
  void (*draw_attributes)(Attributes& attributes, int64_t length, Rng& rng) = nullptr;
  std::vector<BadAttribute> bad_attributes = {};

  bool HasDim() const { return rule == ShapeRule::kAlongAxis || rule == ShapeRule::kSelectAxis; }
  bool Selects() const { return rule == ShapeRule::kSelectAxis || rule == ShapeRule::kSelectAll; }
};

// The rows of the table, or those that `wanted` accepts.
std::vector<const Operator*> Operators(bool (*wanted)(const Operator&) = nullptr);
const Operator& Find(std::string_view name);

// Gives parameterised tests their names.
inline void PrintTo(const Operator* op, std::ostream* out) { *out << op->name; }

}  // namespace foothill::test
