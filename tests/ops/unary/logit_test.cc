#include <gtest/gtest.h>

#include <cmath>

#include "harness/verify.h"

namespace foothill::test {
namespace {

// Two ULP, and the rounding of a value given to eight digits.
constexpr double kFloatError = 3e-7;

Case LogitOf(const Distribution& input, const Shape& shape, double eps = -1,
             aclDataType dtype = ACL_FLOAT) {
  Case c = CaseOf("aclnnLogit", {dtype}, shape, {input});
  c["eps"].value = eps;
  return c;
}

// Consecutive bit patterns, from `first` on.
Distribution Counting(uint64_t first) {
  return {"bits from " + std::to_string(first),
          [first](Draw& draw) { return Element{first + draw.index}; }};
}

const double kEveryKindOfEps[] = {-1, 0, 1e-9, 1e-6, 1e-3, 0.3, 0.5, 0.6, 1, 1.5, kInf};

TEST(Logit, Every16BitInput) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    for (const double eps : kEveryKindOfEps) Verify(LogitOf(Counting(0), {65536}, eps, dtype));
    // Short and strided calls may take another path than a long dense one.
    for (uint64_t first = 0; first < 65536; first += 256) {
      Case c = LogitOf(Counting(first), {256}, -1, dtype);
      c.tensor(0).strides = {first % 512 == 0 ? 1 : 2};
      Verify(c);
    }
  }
}

TEST(Logit, FloatsOfEveryMagnitude) {
  const Distribution unit = {"bits up to 1", [](Draw& draw) {
                               return Element{static_cast<uint64_t>(draw.rng.Below(0x3F800000))};
                             }};
  Verify(LogitOf(unit, {200000}));
  const auto around = [](double x) {
    Verify(LogitOf(Counting(Encode(ACL_FLOAT, x).low - 8192), {16384}));
  };
  for (const double x : {0x1p-126, 0.25, 1 / 3.0, 0.5, 2 / 3.0, 0.75, 1.0}) around(x);
  // An error counts most where the result is just short of a power of two.
  for (const double y : {-2.0, -1.0, -0.5, -0.25, 0.25, 0.5, 1.0, 2.0})
    around(1 / (1 + std::exp(-y)));
}

TEST(Logit, EveryKindOfEps) {
  const Distribution input = Mix(Uniform(-0.2, 1.2), Specials(), 0.3);
  Verify(LogitOf(input, {1003}, kNan));
  for (const double eps : kEveryKindOfEps) {
    Verify(LogitOf(input, {1003}, eps));
    for (const double bound : {eps, 1 - eps}) {
      Verify(LogitOf(Counting(Encode(ACL_FLOAT, bound).low - 2), {5}, eps));
    }
  }
}

TEST(Logit, NearOneHalfAndZero) {
  VerifyGives(LogitOf(BitPatterns({0x3EFFFFFF, 0x3F000000, 0x3F000001}), {3}),
              {-0x1p-23, 0, 0x1p-22}, kFloatError);
  VerifyGives(LogitOf(Values({0.499755859375}), {1}, -1, ACL_FLOAT16), {-0x1p-10});
  VerifyGives(LogitOf(Values({0.498046875}), {1}, -1, ACL_BF16), {-0x1p-7});
  VerifyGives(LogitOf(BitPatterns({1}), {1}), {-103.27893}, kFloatError);
}

TEST(Logit, ClampsInFloatWhateverTheDType) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_BF16}) {
    VerifyGives(LogitOf(Values({0, 1}), {2}, 1e-6, dtype), {-13.815510, 13.802318},
                std::fmax(kFloatError, Ulp(dtype, 1)));
  }
}

TEST(Logit, InfinitiesAndNans) {
  VerifyGives(LogitOf(Values({0, -0.0, 1, 2}), {4}), {-kInf, -kInf, kInf, kNan});
  VerifyGives(LogitOf(Values({kNan}), {1}, 1e-3), {kNan});
  VerifyGives(LogitOf(Values({2}), {1}, 0), {kInf});
  VerifyGives(LogitOf(Values({0.5, 1}), {2}, 1), {kInf});
  VerifyGives(LogitOf(Values({0.5, 1}), {2}, 1.5), {kNan});
}

TEST(Logit, CrossedBoundsInBodyAndTail) {
  Case c = LogitOf(Values({0.3}), {2, 67}, 0.6);
  c.tensor(0).strides = {68, 1};
  VerifyGives(c, {0.4054651}, 1e-6);
}

TEST(Logit, SameBitsAtEveryPosition) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_BF16}) {
    for (const double x : {1e-5, 0.3, 0.51, 0.97}) {
      const Real alone = Verify(LogitOf(Values({x}), {1}, -1, dtype))[0][0];
      for (int64_t length = 1; length <= 130; ++length) {
        Case c = LogitOf(Values({x}), {length}, -1, dtype);
        VerifyGives(c, {alone});
        c.tensor(0).strides = {2};
        c.tensor(1).strides = {3};
        VerifyGives(c, {alone});
      }
    }
  }
}

Case GradientOf(const Distribution& x, const Distribution& dy, int64_t length, double eps,
                aclDataType dtype = ACL_FLOAT) {
  Case c = CaseOf("aclnnLogitGrad", {dtype}, {length}, {x, dy});
  c["eps"].value = eps;
  return c;
}

// Each row starts between the elements of the one before, but no two elements coincide.
TEST(Grid, AnOutputWithInterleavedRows) {
  Case c = LogitOf(Uniform(-0.02, 1.02), {7, 5});
  for (Argument* tensor : c.Tensors()) tensor->strides = {5, 7};
  Verify(c);
}

TEST(LogitGrad, Every16BitInput) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    for (const double eps : {-1.0, 0.0, 1e-3}) {
      Verify(GradientOf(Counting(0), AnyBits(), 65536, eps, dtype));
    }
  }
}

TEST(LogitGrad, EveryKindOfEps) {
  for (const double eps : kEveryKindOfEps) {
    Verify(GradientOf(Mix(Uniform(-0.2, 1.2), Specials(), 0.3), AnyBits(), 10007, eps));
    for (const double bound : {eps, 1 - eps}) {
      Verify(GradientOf(Counting(Encode(ACL_FLOAT, bound).low - 2), Values({1}), 5, eps));
    }
  }
}

TEST(LogitGrad, AtTheEndsAndOutside) {
  const Distribution x = Values({0, -0.0, 1, 0, 1, 2, -1, kNan, 0.5});
  const Distribution dy = Values({1, 1, -1, 0, 0, 1, kNan, 1, 3});
  VerifyGives(GradientOf(x, dy, 9, -1), {kInf, kInf, -kInf, kNan, kNan, kNan, kNan, kNan, 12});
  VerifyGives(GradientOf(x, dy, 9, 0), {kInf, kInf, -kInf, kNan, kNan, 0, 0, kNan, 12});
  VerifyGives(GradientOf(x, dy, 9, 0.6), {0, 0, 0, 0, 0, 0, 0, kNan, 0});
}

}  // namespace
}  // namespace foothill::test
