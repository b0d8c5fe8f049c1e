// The calls that a row rules out.

#include <algorithm>

#include "harness/refusal.h"
#include "harness/trial.h"

namespace foothill::test {
namespace {

// Spoils argument number `index` of a valid case.
struct Spoiler {
  void operator()(const std::function<void(Argument&)>& spoil,
                  aclnnStatus code = ACLNN_ERR_PARAM_INVALID) const {
    refusals.Expect(
        a.name, [&](Case& c) { spoil(c.arguments[index]); }, code);
  }
  template <class Field, class Values>
  void Each(Field field, const Values& values) const {
    for (const auto& value : values) (*this)([&](Argument& spoilt) { spoilt.*field = value; });
  }

  const Refusals& refusals;
  size_t index;
  const Argument& a;
};

void ForEachGiven(const Case& c, const Refusals& refusals,
                  const std::function<void(const Argument&, const Spoiler&)>& body) {
  for (size_t i = 0; i < c.arguments.size(); ++i) {
    if (c.arguments[i].given) body(c.arguments[i], {refusals, i, c.arguments[i]});
  }
}

void SpoilValueAndDType(const Argument& a, const Spoiler& spoil) {
  if (!a.optional && a.kind != Argument::Kind::kValue) {
    spoil([](Argument& spoilt) { spoilt.given = false; }, ACLNN_ERR_PARAM_NULLPTR);
  }
  if (a.wanted) spoil([](Argument& spoilt) { spoilt.given = false; }, kNullOrInvalid);
  spoil.Each(&Argument::value, a.bad_values);
  spoil.Each(&Argument::dtype, a.bad_dtypes);
  if (!a.IsTensor()) return;
  spoil.Each(&Argument::dtype, DTypes{ACL_STRING, ACL_DT_UNDEFINED});
  spoil.Each(&Argument::format, std::vector{ACL_FORMAT_NC1HWC0});
  if (!a.channels_first) return;
  spoil.Each(&Argument::format, std::vector{ACL_FORMAT_NHWC, ACL_FORMAT_NDHWC, ACL_FORMAT_HWCN});
}

void SpoilShape(const Argument& a, const Spoiler& spoil) {
  const auto reshape = [&](const std::vector<Shape>& shapes) {
    for (const Shape& shape : shapes) {
      spoil([&](Argument& spoilt) {
        spoilt.shape = shape;
        spoilt.strides.clear();
      });
    }
  };
  reshape(a.bad_shapes);
  if (!a.IsTensor() || a.lenient || a.count() == 0) return;
  reshape({Shape(9, 1), Shape{-1}});
  Shape longer = a.rank() == 0 ? Shape{1} : a.shape;
  longer.back() += 1;
  if (a.tied) reshape({longer});
  if (a.exact_shape && a.rank() >= 2 && a.count() > 1) reshape(Lookalikes(a.shape));
  if (!a.IsWritten()) return;
  const auto long_axes = a.rank() - std::count(a.shape.begin(), a.shape.end(), 1);
  if (long_axes > 0) spoil([](Argument& spoilt) { spoilt.strides.assign(spoilt.rank(), 0); });
  if (long_axes > 1) spoil([](Argument& spoilt) { spoilt.strides.assign(spoilt.rank(), 1); });
  for (int64_t axis = 0; axis < a.rank(); ++axis) {
    if (a.shape[axis] > 1) spoil([axis](Argument& spoilt) { spoilt.strides[axis] = 0; });
  }
}

// The last byte of the first element of one output is the first byte of that of another.
void OverlapOutputs(const Case& valid, const Refusals& refusals) {
  const Arguments& all = valid.arguments;
  const auto is_output = [](const Argument& a) {
    return a.IsWritten() && a.given && a.count() > 0;
  };
  for (size_t i = 0; i < all.size(); ++i) {
    for (size_t j = i + 1; j < all.size(); ++j) {
      const Argument &a = all[i], &b = all[j];
      if (!is_output(a) || !is_output(b)) continue;
      refusals.Expect(b.name, [&](Case& c) {
        c.arguments[j].Over(a, a.offset * SizeOf(a.dtype) - (SizeOf(b.dtype) - 1)).Dense();
      });
    }
  }
}

// Each case is also verified unspoilt, or a refusal could have the wrong reason.
void StatedRefusals(Sweep& s) {
  const int rounds = std::min(s.survey.rounds, 6);
  for (int round = 0; round <= rounds; ++round) {
    s.Try([&] {
      Request request = {.round = round % rounds, .refusals = true};
      if (round == rounds) request.shape = {3, 4, 5};
      const Case valid = s.Draw(request);
      const Refusals refusals(valid);
      ForEachGiven(valid, refusals, SpoilValueAndDType);
      ForEachGiven(valid, refusals, SpoilShape);
      OverlapOutputs(valid, refusals);
      for (const auto& stated : valid.refusals) {
        refusals.Expect(stated.first, [&](Case& c) { c.arguments = stated.second; });
      }
      refusals.Finish();
      s.Check(valid);
    });
  }
}

void UnknownDTypesAndTiledFormats(const Argument& a, const Spoiler& spoil) {
  if (!a.IsTensor()) return;
  spoil.Each(&Argument::dtype, DTypes{ACL_UINT16, ACL_UINT32, ACL_UINT64});
  for (const aclFormat format :
       {ACL_FORMAT_FRACTAL_Z, ACL_FORMAT_FRACTAL_NZ, ACL_FORMAT_NDC1HWC0}) {
    spoil([format](Argument& spoilt) {
      spoilt.format = format;
      spoilt.storage = {1, 1, 16, 16};
    });
  }
}

// A call that has little or nothing to do is checked like any other.
void TrivialCalls(Sweep& s) {
  if (!s.survey.takes_shape) return;
  for (const Shape& shape : {Shape{}, {0, 5}, {3, 0, 5}}) {
    s.Try([&] {
      const Case valid = s.Draw({.shape = shape, .dim = -1, .dtypes = {ACL_FLOAT}});
      const Refusals refusals(valid);
      ForEachGiven(valid, refusals, SpoilValueAndDType);
      ForEachGiven(valid, refusals, UnknownDTypesAndTiledFormats);
      refusals.Finish();
      s.Check(valid);
    });
  }
}

void NullComesBeforeAnythingElse(const Case& valid, const Refusals& refusals) {
  const auto spoil_all = [](Case& c) {
    for (Argument& a : c.arguments) {
      if (a.IsTensor()) a.dtype = ACL_UINT16;
      if (a.kind == Argument::Kind::kValue && !a.bad_values.empty()) a.value = a.bad_values[0];
    }
  };
  refusals.ExpectNullResults([](Case&) {});
  refusals.ExpectNullResults(spoil_all);
  for (size_t i = 0; i < valid.arguments.size(); ++i) {
    const Argument& a = valid.arguments[i];
    if (!a.IsTensor() || a.optional || a.in_list) continue;
    const auto spoil = [&](Case& c) {
      spoil_all(c);
      c.arguments[i].given = false;
    };
    refusals.Expect(a.name, spoil, ACLNN_ERR_PARAM_NULLPTR);
  }
}

// In each tensor, and then in all, so that no comparison of shapes can stand in for the check.
void SpoilEachAndAll(const Case& valid, const Refusals& refusals,
                     const std::function<void(Argument&)>& change) {
  const char* first = nullptr;
  ForEachGiven(valid, refusals, [&](const Argument& a, const Spoiler& spoil) {
    if (!a.IsTensor() || a.lenient) return;
    spoil(change);
    if (first == nullptr) first = a.name;
  });
  refusals.Expect(first, [&](Case& c) {
    for (Argument* tensor : c.Tensors()) change(*tensor);
  });
}

void MalformedDescriptors(Sweep& s) {
  s.Try([&] {
    Case valid = s.Draw({.shape = Shape{3, 4, 5}, .dtypes = {ACL_FLOAT}});
    valid.seed = 0;  // The offsets stay in the descriptors.
    const Refusals refusals(valid);
    NullComesBeforeAnythingElse(valid, refusals);
    ForEachGiven(valid, refusals, UnknownDTypesAndTiledFormats);
    SpoilEachAndAll(valid, refusals, [](Argument& a) { a.Reshape(Shape(9, 1)); });
    SpoilEachAndAll(valid, refusals,
                    [](Argument& a) { a.shape.insert(a.shape.begin(), 9 - a.rank(), 1); });
    constexpr int64_t kHuge = int64_t{1} << 32;
    const View views[] = {{.shape = {-3, 4, 5}, .strides = {20, 5, 1}},
                          {.shape = {-3, -4, 5}, .strides = {20, 5, 1}},
                          {.shape = {0, 4, -5}, .strides = {20, 5, 1}},
                          {.shape = {kHuge, kHuge, 1}, .strides = {1, 1, 1}},
                          {.shape = {3, 4, 5}, .strides = {int64_t{1} << 62, 5, 1}},
                          {.shape = {3, 4, 5}, .strides = {20, 5, INT64_MIN}},
                          {.shape = {3, 4, 5}, .strides = {20, 5, 1}, .offset = INT64_MAX}};
    for (const View& bad : views) {
      SpoilEachAndAll(valid, refusals, [&](Argument& a) {
        a.shape = bad.shape;
        a.strides = bad.strides;
        a.offset = bad.offset;
      });
    }
    // The span overflows only when it is counted in bytes.
    SpoilEachAndAll(valid, refusals, [](Argument& a) {
      a.shape = {3, 4, 5};
      a.strides = {(int64_t{1} << 62) / std::max<int64_t>(SizeOf(a.dtype), 1), 5, 1};
    });
    refusals.Finish();
    s.Check(valid);
  });
}

void NullOrShortWorkspace(Sweep& s) {
  if (!s.survey.takes_workspace) return;
  s.Try([&] {
    const Case valid = s.Any({1 << 20}, -1, {ACL_FLOAT});
    const Refusals refusals(valid);
    Assume(refusals.ExpectBadWorkspace(true) && refusals.ExpectBadWorkspace(false));
    refusals.Finish();
  });
}

constexpr Trial kRefusalTrials[] = {{"Refusals", kEveryCase, StatedRefusals},
                                    {"RefusalsOfTrivialCalls", kEveryCase, TrivialCalls},
                                    {"RefusalsOfDescriptors", kEveryCase, MalformedDescriptors},
                                    {"RefusalsOfWorkspaces", kEveryCase, NullOrShortWorkspace}};

}  // namespace

std::span<const Trial> RefusalTrials() { return kRefusalTrials; }

}  // namespace foothill::test
