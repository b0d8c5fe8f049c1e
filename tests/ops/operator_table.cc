// One row for each operator. The tests named Table/* derive all their cases from it.

#include <stdexcept>
#include <string>
#include <vector>

#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_logical_and.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logical_xor.h"
#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_logit_grad.h"
#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_median.h"
#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"
#include "harness/operator.h"
#include "references.h"

// The name and both phases of an operator. The other arguments are those of phase one before
// workspaceSize, taken from the Call `c`.
#define ENTRY(name, ...) \
#name, [](const Call& c) { return name##GetWorkspaceSize(__VA_ARGS__, c.size, c.executor); }, name

namespace foothill::test {
namespace {

void DrawEps(Attributes& a, int64_t /*length*/, Rng& rng) {
  a.eps = rng.Pick({-1.0, -1.0, -1.0, 0.0, 1e-9, 1e-6, 1e-3, 0.25});
}

void DrawK(Attributes& a, int64_t length, Rng& rng) {
  a.k = rng.Chance(0.2) ? rng.Pick({int64_t{1}, length}) : 1 + rng.Below(length);
}

void DrawStream(Attributes& a, int64_t length, Rng& rng) {
  a.count = rng.Chance(0.2) ? rng.Below(length + 1) : length;
  a.lambda = rng.Pick({1.0, 0.3, 2.0, 7.25, 1e-4, 1e5});
  a.seed = static_cast<int64_t>(rng.Bits());
  a.offset = rng.Chance(0.5) ? 4 * rng.Below(100) : static_cast<int64_t>(rng.Bits());
}

Expected Or(const Point& p) { return Truth(p.a != 0 || p.b != 0); }
Expected And(const Point& p) { return Truth(p.a != 0 && p.b != 0); }
Expected Xor(const Point& p) { return Truth((p.a != 0) != (p.b != 0)); }
Expected Not(const Point& p) { return Truth(p.a == 0); }

std::vector<Operator> MakeTable() {
  using enum Role;
  using enum ShapeRule;
  const DTypes floats = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
  const DTypes reals = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE};
  const DTypes ordered = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_UINT8,
                          ACL_INT8,  ACL_INT16,   ACL_INT32, ACL_INT64};

  const Distribution near_unit = Uniform(-0.02, 1.02);

  const Parameter scores = {"self", kIn, reals, Uniform(-8, 8)};
  const Parameter gradient = {"gradOutput", kIn, reals, Uniform(-1, 2),
                              OneOf({0, -0.0, 1e-40, -1e-7, 1, -1000, 6e4, kInf, -kInf, kNan})};
  const Parameter probabilities = {"output", kIn, reals, Probabilities(),
                                   OneOf({0, 0, 1, 1e-7, 1e-30, 1e-40, kNan})};
  const Parameter log_probabilities = {"output", kIn, reals, LogProbabilities(),
                                       OneOf({0, -0.0, -1e-40, -80, -kInf, -kInf, kNan})};
  const Parameter real_out = {"out", kOut, reals};

  const Parameter self = {"self", kIn, AllDTypes(), Truths()};
  const Parameter self_ref = {"selfRef", kInOut, AllDTypes(), Truths()};
  const Parameter other = {"other", kIn, AllDTypes(), Truths()};
  const Parameter any_out = {"out", kOut, AllDTypes()};

  const Parameter sample = {"self", kIn, ordered,
                            Ordered("random", [](Draw& draw) { return draw.rng.Unit(); })};
  const Parameter values = {"valuesOut", kOut};
  const Parameter indices = {"indicesOut", kOut, {ACL_INT64}};

  // clang-format off
  return {
      {ENTRY(aclnnLogit, c.t[0], c.eps, c.t[1]), kSame,
       {{"input", kIn, floats, near_unit}, {"out", kOut}}, Elementwise(Logit), DrawEps},
      {ENTRY(aclnnLogitGrad, c.t[0], c.t[1], c.eps, c.t[2]), kSame,
       {{"x", kIn, floats, near_unit}, {"dy", kIn, {}, Uniform(-4, 4)}, {"dx", kOut}},
       Elementwise(LogitGrad), DrawEps},

      {ENTRY(aclnnSoftmax, c.t[0], c.dim, c.t[1]), kAlongAxis, {scores, real_out}, Softmax},
      {ENTRY(aclnnLogSoftmax, c.t[0], c.dim, c.t[1]), kAlongAxis, {scores, real_out}, LogSoftmax},
      {ENTRY(aclnnSoftmaxBackward, c.t[0], c.t[1], c.dim, c.t[2]), kAlongAxis,
       {gradient, probabilities, real_out}, SoftmaxBackward},
      {ENTRY(aclnnLogSoftmaxBackward, c.t[0], c.t[1], c.dim, c.t[2]), kAlongAxis,
       {gradient, log_probabilities, real_out}, LogSoftmaxBackward},

      {ENTRY(aclnnLogicalOr, c.t[0], c.t[1], c.t[2]), kBroadcast, {self, other, any_out},
       Elementwise(Or)},
      {ENTRY(aclnnInplaceLogicalOr, c.t[0], c.t[1]), kBroadcast, {self_ref, other},
       Elementwise(Or)},
      {ENTRY(aclnnLogicalAnd, c.t[0], c.t[1], c.t[2]), kBroadcast, {self, other, any_out},
       Elementwise(And)},
      {ENTRY(aclnnInplaceLogicalAnd, c.t[0], c.t[1]), kBroadcast, {self_ref, other},
       Elementwise(And)},
      {ENTRY(aclnnLogicalXor, c.t[0], c.t[1], c.t[2]), kBroadcast, {self, other, any_out},
       Elementwise(Xor)},
      {ENTRY(aclnnLogicalNot, c.t[0], c.t[1]), kSame, {self, any_out}, Elementwise(Not)},
      {ENTRY(aclnnInplaceLogicalNot, c.t[0]), kSame, {self_ref}, Elementwise(Not)},

      {ENTRY(aclnnNanMedian, c.t[0], c.t[1]), kSelectAll, {sample, {"out", kOut}}, NanMedian},
      {ENTRY(aclnnMedian, c.t[0], c.t[1]), kSelectAll, {sample, {"out", kOut}}, Median},
      {ENTRY(aclnnNanMedianDim, c.t[0], c.dim, c.keep_dim, c.t[1], c.t[2]), kSelectAxis,
       {sample, values, indices}, NanMedian},
      {ENTRY(aclnnMedianDim, c.t[0], c.dim, c.keep_dim, c.t[1], c.t[2]), kSelectAxis,
       {sample, values, indices}, Median},
      {ENTRY(aclnnKthvalue, c.t[0], c.k, c.dim, c.keep_dim, c.t[1], c.t[2]), kSelectAxis,
       {sample, values, indices}, Kthvalue, DrawK,
       {{"k", [](Attributes& a, int64_t) { a.k = 0; }},
        {"k", [](Attributes& a, int64_t) { a.k = INT64_MIN; }},
        {"k", [](Attributes& a, int64_t) { a.k = (int64_t{1} << 32) + 1; }},
        {"k", [](Attributes& a, int64_t length) { a.k = length + 1; }}}},

      {ENTRY(aclnnSimThreadExponential, c.t[0], c.count, c.lambda, c.seed, c.offset), kSame,
       {{"selfRef", kInOut, floats, Uniform(-8, -6)}}, Elementwise(Exponential), DrawStream,
       {{"count", [](Attributes& a, int64_t) { a.count = -1; }},
        {"count", [](Attributes& a, int64_t length) { a.count = length + 1; }},
        {"lambda", [](Attributes& a, int64_t) { a.lambda = 0; }},
        {"lambda", [](Attributes& a, int64_t) { a.lambda = -1; }},
        {"lambda", [](Attributes& a, int64_t) { a.lambda = -kInf; }},
        {"lambda", [](Attributes& a, int64_t) { a.lambda = kNan; }}}},
  };
  // clang-format on
}

}  // namespace

std::vector<const Operator*> Operators(bool (*wanted)(const Operator&)) {
  static const std::vector<Operator> table = MakeTable();
  std::vector<const Operator*> rows;
  for (const Operator& op : table) {
    if (wanted == nullptr || wanted(op)) rows.push_back(&op);
  }
  return rows;
}

const Operator& Find(std::string_view name) {
  for (const Operator* op : Operators()) {
    if (op->name == name) return *op;
  }
  throw std::logic_error(std::string(name) + " has no row in the table");
}

}  // namespace foothill::test
