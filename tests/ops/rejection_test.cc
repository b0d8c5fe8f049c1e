// The calls that a row of the table rules out. Each gets its code and a message that names the call
// and the argument, and writes nothing.

#include <algorithm>
#include <cctype>
#include <functional>
#include <string>
#include <vector>

#include "harness/device.h"
#include "harness/verify.h"
#include "table_fixture.h"

namespace foothill::test {
namespace {

constexpr aclnnStatus kNull = 161001;
constexpr aclnnStatus kInvalid = 161002;

bool HasWord(std::string message, const std::string& word) {
  std::replace_if(
      message.begin(), message.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  return (' ' + message + ' ').find(' ' + word + ' ') != std::string::npos;
}

// Poisoned memory for each tensor of a call that must not touch it.
class Untouched {
 public:
  Untouched(const Case& c, int64_t bytes_each)
      : memory_(bytes_each * std::ssize(c.views)), arguments_(c, Addresses(bytes_each)), case_(c) {}

  Arguments& arguments() { return arguments_; }

  void CheckRejected(aclnnStatus status, aclnnStatus code, const std::string& call,
                     const std::string& argument) const {
    const char* recent = aclGetRecentErrMsg();
    const std::string message = recent == nullptr ? "" : recent;
    if (status != code || !HasWord(message, call) || !HasWord(message, argument)) {
      Fail(case_, "got " + std::to_string(status) + " and \"" + message + "\"; expected " +
                      std::to_string(code) + " and a message with " + call + " and " + argument);
    }
    Must(aclrtSynchronizeStream(SharedStream()));
    if (!memory_.IsPoison(0, memory_.size())) Fail(case_, "a rejected call wrote to a tensor");
  }

 private:
  std::vector<uint8_t*> Addresses(int64_t bytes_each) const {
    std::vector<uint8_t*> addresses;
    for (int64_t at = 0; at < memory_.size(); at += bytes_each) {
      addresses.push_back(memory_.data() + at);
    }
    return addresses;
  }

  DeviceBuffer memory_;
  Arguments arguments_;
  const Case& case_;
};

void RejectedInPhaseOne(const Case& c, aclnnStatus code, const std::string& argument,
                        const std::function<void(Call&)>& spoil) {
  Untouched untouched(c, 4096);
  Arguments& arguments = untouched.arguments();
  spoil(arguments.call);
  untouched.CheckRejected(c.op->phase_one(arguments.call), code,
                          c.op->name + std::string("GetWorkspaceSize"), argument);
  if (arguments.executor != nullptr) Fail(c, "a rejected call handed out an executor");
}

void Invalid(const Case& c, const std::string& argument) {
  RejectedInPhaseOne(c, kInvalid, argument, [](Call&) {});
}

class Rejects : public RowTest {
 protected:
  static Case Plain(const Shape& shape = {3, 4, 5}) { return PlainCase(op(), {ACL_FLOAT}, shape); }

  // For each tensor in turn, spoils it in an otherwise valid call. `spoil` says if it did.
  static void EachTensor(const std::function<bool(View&, const Parameter&)>& spoil,
                         const Case& valid = Plain()) {
    for (size_t i = 0; i < valid.views.size(); ++i) {
      Case c = valid;
      if (spoil(c.views[i], op().tensors[i])) Invalid(c, op().tensors[i].name);
    }
  }
};
FOR_ROWS(Table, Rejects, true);

// Otherwise the tests below could pass for the wrong reason.
TEST_P(Rejects, NothingInTheCallThatTheOthersSpoil) {
  Verify(Plain());
  Verify(Plain({3, 0, 5}));
}

TEST_P(Rejects, NullBeforeAnythingElse) {
  Case all_wrong = Plain();
  all_wrong.attributes.dim = 9;
  for (View& view : all_wrong.views) view.dtype = ACL_UINT16;
  for (const Case& c : {Plain(), all_wrong}) {
    for (size_t i = 0; i < c.views.size(); ++i) {
      RejectedInPhaseOne(c, kNull, op().tensors[i].name, [i](Call& call) { call.t[i] = nullptr; });
    }
    RejectedInPhaseOne(c, kNull, "workspaceSize", [](Call& call) { call.size = nullptr; });
    RejectedInPhaseOne(c, kNull, "executor", [](Call& call) { call.executor = nullptr; });
  }
}

TEST_P(Rejects, UnlistedOrUnequalDTypes) {
  DTypes dtypes = AllDTypes();
  dtypes.insert(dtypes.end(), {ACL_UINT16, ACL_UINT32, ACL_UINT64, ACL_COMPLEX32, ACL_STRING});
  for (const Case& valid : {Plain(), Plain({3, 0, 5})}) {
    for (const aclDataType dtype : dtypes) {
      const auto spoil = [dtype](View& view, const Parameter& tensor) {
        const DTypes allowed = tensor.dtypes.empty() ? DTypes{view.dtype} : tensor.dtypes;
        view.dtype = dtype;
        return std::count(allowed.begin(), allowed.end(), dtype) == 0;
      };
      EachTensor(spoil, valid);
    }
  }
}

TEST_P(Rejects, RankNine) {
  Invalid(Plain(Shape(9, 1)), op().tensors[0].name);
  EachTensor([](View& view, const Parameter&) {
    Shape shape = view.shape;
    shape.insert(shape.begin(), 9 - shape.size(), 1);
    view.Reshape(shape);
    return true;
  });
}

TEST_P(Rejects, TiledFormats) {
  for (const aclFormat format :
       {ACL_FORMAT_NC1HWC0, ACL_FORMAT_FRACTAL_Z, ACL_FORMAT_FRACTAL_NZ, ACL_FORMAT_NDC1HWC0}) {
    EachTensor([format](View& view, const Parameter&) {
      view.format = format;
      return true;
    });
  }
}

TEST_P(Rejects, NegativeOrOverflowingSizes) {
  constexpr int64_t kHuge = int64_t{1} << 32;
  const View spoilt[] = {{.shape = {-3, 4, 5}, .strides = {20, 5, 1}},
                         {.shape = {-3, -4, 5}, .strides = {20, 5, 1}},
                         {.shape = {0, 4, -5}, .strides = {20, 5, 1}},
                         {.shape = {kHuge, kHuge, 1}, .strides = {1, 1, 1}},
                         {.shape = {3, 4, 5}, .strides = {int64_t{1} << 62, 5, 1}},
                         {.shape = {3, 4, 5}, .strides = {int64_t{1} << 60, 5, 1}},
                         {.shape = {3, 4, 5}, .strides = {20, 5, INT64_MIN}},
                         {.shape = {3, 4, 5}, .strides = {20, 5, 1}, .offset = INT64_MAX}};
  for (const View& bad : spoilt) {
    const auto spoil = [&bad](View& view, const Parameter&) {
      view.shape = bad.shape;
      view.strides = bad.strides;
      view.offset = bad.offset;
      return true;
    };
    EachTensor(spoil);
    // With equal shapes, no comparison of them can stand in for the check.
    Case all = Plain();
    for (View& view : all.views) spoil(view, op().tensors[0]);
    Invalid(all, op().tensors[0].name);
  }
}

TEST_P(Rejects, BadAttributes) {
  for (const Shape& shape : {Shape{3, 4, 5}, {}, {0, 5}}) {
    for (const BadAttribute& bad : op().bad_attributes) {
      Case c = Plain(shape);
      bad.spoil(c.attributes, c.SliceLength());
      Invalid(c, bad.name);
    }
    if (!op().HasDim()) continue;
    const int64_t dims = std::ssize(Dims(op(), shape));
    for (const int64_t dim : {dims, -dims - 1, int64_t{1} << 32, INT64_MAX, INT64_MIN}) {
      Case c = Plain(shape);
      c.attributes.dim = dim;
      Invalid(c, "dim");
    }
  }
}

class RejectsOutput : public Rejects {};
FOR_ROWS(Table, RejectsOutput, op.rule != ShapeRule::kSelectAll);

TEST_P(RejectsOutput, WithStrideZero) {
  for (const size_t axis : {0, 1}) {
    EachTensor([axis](View& view, const Parameter& tensor) {
      view.strides[axis] = 0;
      return tensor.Written();
    });
  }
}

class RejectsShapes : public Rejects {};
FOR_ROWS(Table, RejectsShapes, op.tensors.size() > 1);

// Shapes that resemble `right`. Which of them are wrong depends on the rule and the role.
std::vector<Shape> WrongShapes(const Shape& right, const Parameter& tensor, ShapeRule rule) {
  if (rule == ShapeRule::kSelectAll) {
    return tensor.Read() ? std::vector<Shape>{} : std::vector<Shape>{{0}, {2}, {1, 1}, {3, 4, 5}};
  }
  if (rule == ShapeRule::kSelectAxis && tensor.Read()) return {};
  const auto changed = [&right](const std::function<void(Shape&)>& change) {
    Shape shape = right;
    change(shape);
    return shape;
  };
  std::vector<Shape> wrong = {changed([](Shape& s) { ++s[0]; }),
                              changed([](Shape& s) { s[0] = 0; }),
                              changed([](Shape& s) { std::swap(s[0], s[1]); }),
                              {Count(right)}};
  if (rule == ShapeRule::kBroadcast && !tensor.Written()) return wrong;
  wrong.insert(wrong.end(), {changed([](Shape& s) { s[0] = 1; }),
                             changed([](Shape& s) { s.erase(s.begin()); }), Shape{}});
  if (tensor.role == Role::kInOut) return wrong;
  wrong.insert(wrong.end(), {changed([](Shape& s) { s.insert(s.begin(), 1); }),
                             changed([](Shape& s) { s.push_back(1); })});
  return wrong;
}

TEST_P(RejectsShapes, ThatBreakTheRule) {
  const Case valid = Plain();
  for (size_t i = 0; i < valid.views.size(); ++i) {
    for (const Shape& shape : WrongShapes(valid.views[i].shape, op().tensors[i], op().rule)) {
      Case c = valid;
      c.views[i].Reshape(shape);
      Invalid(c, op().tensors[i].name);
    }
  }
}

class RejectsSelection : public Rejects {};
FOR_ROWS(Table, RejectsSelection, op.Selects());

TEST_P(RejectsSelection, OfNothing) {
  if (op().HasDim()) {
    for (const Shape& shape : {Shape{0}, {3, 0}, {0, 0}}) Invalid(Plain(shape), "self");
    return;
  }
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    if (IsInteger(dtype)) Invalid(PlainCase(op(), {dtype}, {3, 0}), "self");
  }
}

TEST_P(RejectsSelection, WithNullOrShortWorkspace) {
  constexpr int64_t kLength = 1 << 20;
  const Case c = Plain({kLength});
  for (const bool null : {true, false}) {
    Untouched untouched(c, kLength * SizeOf(ACL_FLOAT));
    Arguments& arguments = untouched.arguments();
    Must(op().phase_one(arguments.call));
    const auto size = static_cast<int64_t>(arguments.workspace_size);
    if (size == 0) {
      Must(aclDestroyAclOpExecutor(arguments.executor));
      GTEST_SKIP() << "needs no workspace";
    }
    const DeviceBuffer workspace(size);
    const aclnnStatus status =
        op().phase_two(null ? nullptr : workspace.data(), null ? size : size - 1,
                       arguments.executor, SharedStream());
    untouched.CheckRejected(status, null ? kNull : kInvalid, op().name,
                            null ? "workspace" : "workspaceSize");
    EXPECT_TRUE(workspace.IsPoison(0, size));
  }
}

}  // namespace
}  // namespace foothill::test
