#include "random/exponential.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "aclnnop/aclnn_stateless_exponential.h"
#include "harness/call.h"
#include "harness/device_arguments.h"
#include "random/stream.h"

namespace foothill::test {
namespace {

struct ExponentialStream {
  ExponentialStream(const Argument& its_lambda, const Argument& its_seed,
                    const Argument& its_offset)
      : lambda(static_cast<double>(its_lambda.value)),
        seed(static_cast<int64_t>(its_seed.value)),
        offset(static_cast<int64_t>(its_offset.value)) {}

  Bounded At(int64_t index, aclDataType dtype) const {
    const uint32_t word = ExponentialWord(seed, offset, index);
    const float u = static_cast<float>(word) * 0x1p-32F + 0x1p-33F;
    const float log = u >= 1 - 0x1p-24F ? -0x1p-24F : static_cast<float>(std::log(double{u}));
    // The precision of a float, with a wider range.
    int exponent = 0;
    const auto fraction = static_cast<float>(std::frexp(lambda, &exponent));
    const auto y = static_cast<float>(std::ldexp(double{-1.0F / fraction * log}, -exponent));
    const auto rounded = static_cast<double>(RoundedTo(dtype, y));
    const double right = std::isinf(rounded) ? y : rounded;
    return {right, (dtype == ACL_FLOAT ? 3 : 1) * Ulp(dtype, right)};
  }

  double lambda;
  int64_t seed;
  int64_t offset;
};

OP_TEST(aclnnSimThreadExponential) {
  c.Exhaustive();
  auto& self = c.InOut("selfRef", c.DType(kFloats), c.AnyShape(), Uniform(-8, -6));
  const int64_t all = self.WithSpecials().RefusesAllBut(kFloats).count();
  auto& count = c.Value("count", !c.large() && c.Chance(0.2) ? c.Between(0, all) : all);
  count.Refuses({-1, all + 1.0L});
  auto& lambda = c.Value("lambda", c.Pick({1.0, 0.3, 2.0, 7.25, 1e-4, 1e5}));
  lambda.Refuses({0, -1, -kInf, kNan});
  if (c.extreme()) lambda.value = std::ldexp(1 + c.Unit(), static_cast<int>(c.Between(-165, 164)));
  auto& seed = c.Value("seed", static_cast<int64_t>(c.Bits()));
  auto& offset =
      c.Value("offset", c.Chance(0.5) ? 4 * c.Below(100) : static_cast<int64_t>(c.Bits()));
  if (!c.Run()) return;
  const ExponentialStream stream(lambda, seed, offset);
  for (int64_t i = 0; i < all; ++i) {
    self.Expect(i, i < count.value ? stream.At(i, self.dtype) : Bounded{self[i]});
  }
}

OP_TEST(aclnnStatelessExponentialTensor) {
  auto& self = Overwritten(c, "self", kReals);
  KeyedStream stream(c, KeyForm::kTensors);
  auto& rate = c.Value("lambd", c.Pick({1.0, 0.3, 7.25, 1e5})).Refuses({0, -1, kNan});
  if (c.extreme()) rate.value = c.Pick({1e-40, 1e-37, 1e40});
  if (!c.Run()) return;
  const double least = self.dtype == ACL_DOUBLE ? 0x1p-54 : 0x1p-25;
  for (int64_t i = 0; i < self.count(); ++i) {
    const Real u = std::max(stream.Fraction(i, self.dtype), least);
    ExpectNear(self, i, self.dtype, -std::log(u) / rate.value, 3.5);
  }
}

}  // namespace

uint32_t ExponentialWord(int64_t seed, int64_t offset, int64_t index) {
  constexpr int64_t kThreads = 159744;
  const uint64_t draw = index / kThreads + static_cast<uint64_t>(offset) % 4;
  const uint64_t block = static_cast<uint64_t>(offset) / 4 + draw / 4;
  return Philox({static_cast<uint32_t>(block), static_cast<uint32_t>(block >> 32),
                 static_cast<uint32_t>(index % kThreads), 0},
                seed)[draw % 4];
}

Case Fill(aclDataType dtype, const Shape& shape, double lambda, int64_t seed, int64_t offset) {
  Case c = CaseOf("aclnnSimThreadExponential", {dtype}, shape, {Values({-7})});
  c["count"].value = Count(shape);
  c["lambda"].value = lambda;
  c["seed"].value = seed;
  c["offset"].value = offset;
  return c;
}

void VerifyLongFill(Case c) {
  constexpr int64_t kChunk = 1 << 18;
  constexpr int64_t kEnd = 1000;
  const View& view = c.tensor(0);
  const ExponentialStream stream(c["lambda"], c["seed"], c["offset"]);
  const int64_t count = Count(view.shape);
  const int64_t size = SizeOf(view.dtype);
  const int64_t start = kGuard + view.offset * size;
  const DeviceBuffer buffer(kGuard + view.Reach() + kGuard);
  Launch(c, {buffer.data() + kGuard});
  if (!buffer.IsPoison(0, start) || !buffer.IsPoison(buffer.size() - kGuard, kGuard)) {
    Fail(c, "a byte beside the output was written");
  }

  const int64_t step = count / 100000 | 1;
  int64_t sample = 0;
  Array chunk(view.dtype, kChunk);
  for (int64_t first = 0; first < count; first += kChunk) {
    const int64_t length = std::min(kChunk, count - first);
    buffer.Read(start + first * size, chunk.data(), length * size);
    const uint8_t* bytes = chunk.data();
    for (int64_t i = 0; i < length; ++i) {
      const int64_t index = first + i;
      // The highest byte of a proper value is far below that of the poison.
      const bool suspect = bytes[(i + 1) * size - 1] == kPoison;
      if (index == sample) {
        sample += step;
      } else if (!suspect && index >= kEnd && index < count - kEnd) {
        continue;
      }
      if (!Matches(chunk[i], stream.At(index, view.dtype), view.dtype)) {
        Fail(c, "element " + std::to_string(index) + " is wrong");
      }
    }
  }
}

}  // namespace foothill::test
