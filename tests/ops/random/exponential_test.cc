#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "harness/device_arguments.h"
#include "harness/verify.h"
#include "random/exponential.h"
#include "random/exponential_vectors.h"

namespace foothill::test {
namespace {

// Elements this far apart share a block of the generator.
constexpr int64_t kThreads = 159744;

TEST(Exponential, TheReferenceGeneratorGivesTheKnownWords) {
  for (const KnownFill& known : KnownFills()) {
    for (const KnownElement& element : known.elements) {
      ASSERT_EQ(ExponentialWord(known.seed, known.offset, element.index), element.word);
    }
  }
}

void VerifyKnownFill(const KnownFill& known, aclDataType dtype) {
  Case c = Fill(dtype, {known.count}, known.lambda, known.seed, known.offset);
  const DeviceBuffer buffer(c.tensor(0).Reach());
  Launch(c, {buffer.data()});
  for (const KnownElement& element : known.elements) {
    int64_t right = element.float_bits;
    if (dtype != ACL_FLOAT)
      right = dtype == ACL_BF16 ? element.bfloat16_bits : element.float16_bits;
    int64_t found = 0;
    buffer.Read(element.index * SizeOf(dtype), &found, SizeOf(dtype));
    if (std::abs(found - right) <= (dtype == ACL_FLOAT ? 3 : 1)) continue;
    Fail(c, "element " + std::to_string(element.index) + " has the bits " + std::to_string(found) +
                "; expected " + std::to_string(right));
  }
}

TEST(Exponential, KnownAnswers) {
  for (const KnownFill& known : KnownFills()) {
    for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_BF16}) {
      VerifyKnownFill(known, dtype);
    }
  }
}

TEST(Exponential, EveryLaneAndTheNextBlock) {
  Verify(Fill(ACL_FLOAT, {4 * kThreads + 77}));
  Verify(Fill(ACL_FLOAT16, {3 * kThreads + 1}, 0.3, -1, -3));
  Verify(Fill(ACL_BF16, {2 * kThreads + 33}, 2, 9, (int64_t{1} << 34) - 2));
  Verify(Fill(ACL_FLOAT, {kThreads + 1}, 1, 9, INT64_MAX));
}

TEST(Exponential, NumbersElementsInRowMajorOrder) {
  Rng rng(1);
  const Case dense = Fill(ACL_FLOAT, {601, 541});
  const Bytes right = Verify(dense)[0].bytes();
  for (const Layout layout : Layouts(true)) {
    Case c = dense;
    ArrangeAll(c, layout, rng);
    if (Execute(c)[0].bytes() != right) Fail(c, "the values differ from those of a dense fill");
  }
}

TEST(Exponential, ASmallerCountLeavesTheRest) {
  for (const int64_t count : {int64_t{0}, int64_t{1}, int64_t{541}, kThreads, kThreads + 3}) {
    Case c = Fill(ACL_FLOAT, {301, 541});
    c.tensor(0).strides = {count % 2 == 0 ? 541 : 550, 1};
    c["count"].value = count;
    Verify(c);
  }
}

TEST(Exponential, ExtremeRates) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_BF16}) {
    VerifyGives(Fill(dtype, {131}, kInf), {0});
    for (const double lambda : {1e-300, 1e-38, 1e-5, 1e7, 1e38, 1e300}) {
      Verify(Fill(dtype, {1003}, lambda));
    }
  }
}

TEST(Exponential, OutputsAbove32MiB) {
  Case c = Fill(ACL_FLOAT, {(33 << 20) / 4 + 1});
  for (const int64_t offset : {0, 3}) {
    c.tensor(0).offset = offset;
    VerifyLongFill(c);
  }
}

}  // namespace
}  // namespace foothill::test
