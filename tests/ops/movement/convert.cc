// The operators that convert or make values.

#include <cmath>

#include "aclnnop/aclnn_arange.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_masked_fill_scalar.h"
#include "aclnnop/aclnn_one.h"
#include "aclnnop/aclnn_range.h"
#include "aclnnop/aclnn_zero.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

void CastCall(Call& c, aclDataType from, aclDataType to, Shape shape, Distribution data) {
  auto& x = c.In("self", from, std::move(shape), std::move(data));
  c.Value("dtype", to).Refuses({ACL_COMPLEX64, ACL_STRING, ACL_DT_UNDEFINED});
  auto& out = c.Out("out", to, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, Converted(x[i], from, to));
}

OP_TEST(aclnnCast) {
  c.Rounds(100, 2);
  const aclDataType from =
      c.large() ? kFloats[c.round()] : c.DType(kWithBool, kWithBool[c.round() % 10], 1);
  const aclDataType to = c.large() ? ACL_FLOAT16 : c.DType(kWithBool, kWithBool[c.round() / 10], 1);
  CastCall(c, from, to, c.AnyShape(), Mix(NearTies(), Specials(), 0.1));
}

OP_EXAMPLE(aclnnCast, EveryPairInLongRuns) {
  c.Rounds(100);
  CastCall(c, kWithBool[c.round() % 10], kWithBool[c.round() / 10], {2053},
           Mix(NearTies(), Mix(Specials(), AnyBits(), 0.5), 0.2));
}

OP_EXAMPLE(aclnnCast, EverySixteenBitFloat) {
  c.Rounds(2);
  CastCall(c, c.round() == 0 ? ACL_FLOAT16 : ACL_BF16, ACL_FLOAT, {65536},
           {"all bits", [](Draw& draw) { return Element{static_cast<uint64_t>(draw.index)}; }});
}

OP_EXAMPLE(aclnnCast, Int32ToBFloat16RoundsOnce) {
  c.In("self", ACL_INT32, {1}, Values({0x1p30 + 0x1p22 + 1}));
  c.Value("dtype", ACL_BF16);
  auto& out = c.Out("out", ACL_BF16, {1});
  if (c.Run()) out.Expect(0, 0x1p30 + 0x1p23);
}

// Ties of the dtype `to` in all its binades, or numbers that differ from one in a single low bit.
Distribution BesideTiesOf(aclDataType to) {
  return {"beside ties", [to](Draw& draw) {
            Rng& rng = draw.rng;
            const DTypeInfo& info = Info(to);
            const int64_t sign = rng.Pick({-1, 1});
            const int64_t side = rng.Pick({-1, 0, 1});
            // A tie of subnormals has fewer digits.
            const int64_t digits = 1 + (rng.Chance(0.7) ? info.digits : rng.Below(info.digits));
            const auto tie = static_cast<int64_t>((rng.Bits() | 1ULL << 63) >> (64 - digits) | 1);
            if (IsInteger(draw.dtype)) {
              const int64_t shift = rng.Below(8 * SizeOf(draw.dtype) - digits);
              return Element{static_cast<uint64_t>(
                  sign * ((tie << shift) + side * (int64_t{1} << rng.Below(shift))))};
            }
            const int64_t binade = digits > info.digits ? rng.Below(2 * info.max_exponent) : 0;
            const double near = tie + std::ldexp(side, -1 - rng.Below(53 - digits));
            return Encode(ACL_DOUBLE,
                          std::ldexp(sign * near, 1 - info.max_exponent - info.digits + binade));
          }};
}

OP_EXAMPLE(aclnnCast, BesideEveryTie) {
  c.Rounds(9);
  const aclDataType to = kFloats[c.round() % 3];
  CastCall(c, DTypes{ACL_INT32, ACL_INT64, ACL_DOUBLE}[c.round() / 3], to, {20011},
           BesideTiesOf(to));
}

OP_TEST(aclnnInplaceCopy) {
  auto& self = AnySelfRef(c, c.AnyShape());
  const bool same = c.Chance(0.5) || self.dtype == ACL_COMPLEX64 || self.dtype == ACL_COMPLEX128;
  auto& source = c.In("src", same ? self.dtype : c.Pick(kWithBool),
                      c.Chance(0.6) ? self.shape : c.BroadcastSource(self.shape),
                      same ? AnyBits() : NearTies());
  source.RefusesShapes({{9999}});
  if (!c.Run()) return;
  if (!same) {
    const std::vector<Real> values = source.BroadcastTo(self.shape);
    for (int64_t i = 0; i < self.count(); ++i) {
      self.Expect(i, Converted(values[i], source.dtype, self.dtype));
    }
    return;
  }
  ExpectMoved(self, source, [&](Shape& index) {
    index.erase(index.begin(), index.end() - source.rank());
    for (int64_t axis = 0; axis < source.rank(); ++axis) index[axis] %= source.shape[axis];
    return Ravel(source.shape, index);
  });
}

OP_EXAMPLE(aclnnInplaceCopy, OntoTheDiagonals) {
  auto& self = c.InOut("selfRef", ACL_FLOAT, {3, 10}, AnyBits()).Strided({100, 11});
  auto& source = c.In("src", ACL_FLOAT, {3, 10}, AnyBits());
  if (c.Run()) ExpectMoved(self, source, [&](Shape& index) { return Ravel(self.shape, index); });
}

OP_EXAMPLE(aclnnInplaceCopy, TransposedBetweenPitchesOfWholeKibibytes) {
  auto& self = c.InOut("selfRef", ACL_FLOAT, {131, 203}, AnyBits()).Strided({512, 1});
  auto& source = c.In("src", ACL_FLOAT, self.shape, AnyBits()).Strided({1, 256});
  if (c.Run()) ExpectMoved(self, source, [&](Shape& index) { return Ravel(self.shape, index); });
}

// Elements and short rows that lie two or four times their size apart move as vectors.
OP_EXAMPLE(aclnnInplaceCopy, RegularGaps) {
  c.Rounds(48);
  const std::array dtypes = {ACL_UINT8, ACL_INT16, ACL_INT32, ACL_INT64};
  const aclDataType dtype = dtypes[c.round() % 4];
  const int64_t width = int64_t{1} << (c.round() / 4 % 3);
  const Shape dense = {width, 1}, sparse = {width << (1 + c.round() / 12 % 2), 1};
  const bool gathers = c.round() < 24;
  auto& self = c.InOut("selfRef", dtype, {c.Between(127, 130), width}, AnyBits())
                   .Strided(gathers ? dense : sparse, c.Below(2));
  auto& source =
      c.In("src", dtype, self.shape, AnyBits()).Strided(gathers ? sparse : dense, c.Below(2));
  if (c.Run()) ExpectMoved(self, source, [&](Shape& index) { return Ravel(self.shape, index); });
}

// An output of 32 MiB or more is written past the caches. This one starts within a cache line.
OP_EXAMPLE(aclnnInplaceCopy, BeyondTheCaches) {
  constexpr int64_t kCount = (4 << 20) + 3;
  c.Rounds(2);
  auto& self = c.Out("selfRef", ACL_INT64, {kCount}).Strided({1}, 3);
  auto& source = c.In("src", c.round() == 0 ? ACL_INT64 : ACL_INT32, self.shape, AnyBits());
  if (!c.Run()) return;
  for (int64_t i = 0; i < kCount; ++i) {
    self.ExpectBits(i, {static_cast<uint64_t>(static_cast<int64_t>(source[i]))});
  }
}

OP_TEST(aclnnCat) {
  Shape shape = c.AnyShape(1);
  const int64_t axis = c.Axis(std::ssize(shape));
  const aclDataType dtype = c.Pick(kWithBool);
  const DTypes storable = dtype == ACL_BOOL  ? DTypes{dtype}
                          : IsInteger(dtype) ? kIntegers
                                             : kWithBool;
  c.List("tensors");
  std::vector<Argument*> items;
  const int64_t length = shape[axis];
  for (int64_t left = length, count = c.Between(1, 5); count > 0; --count) {
    shape[axis] = count == 1 ? left : c.Between(0, left);
    left -= shape[axis];
    if (c.Chance(0.1)) c.Item(dtype, {0}, AnyBits());
    items.push_back(&c.Item(c.DType(storable, dtype, 0.7), shape, NearTies()));
  }
  shape[axis] = length;
  const auto rank = static_cast<Real>(shape.size());
  c.Value("dim", c.Chance(0.5) ? axis : axis - rank).Refuses({rank, -rank - 1});
  auto& out = c.Out("out", dtype, shape);
  if (IsInteger(dtype)) c.Refuses("out", [&] { items[0]->dtype = ACL_FLOAT; });
  if (items.size() > 1 && rank > 1) {
    c.Refuses("tensors", [&] { ++items[1]->shape[axis == 0 ? 1 : 0]; });
    c.Refuses("tensors", [&] { items[1]->shape = {1}; });
  }
  if (!c.Run()) return;
  const int64_t slices = Count({shape.begin(), shape.begin() + axis});
  int64_t number = 0;
  for (int64_t slice = 0; slice < slices; ++slice) {
    for (const Argument* item : items) {
      const int64_t run = item->count() / slices;
      for (int64_t i = slice * run; i < (slice + 1) * run; ++i) {
        out.Expect(number++, Converted((*item)[i], item->dtype, dtype));
      }
    }
  }
}

OP_TEST(aclnnInplaceFillScalar) {
  c.Rounds(80);
  auto& self = AnySelfRef(c, c.AnyShape());
  const Element value = AnyValue(c, self.dtype);
  if (!c.Run()) return;
  for (int64_t i = 0; i < self.count(); ++i) self.ExpectBits(i, value);
}

OP_EXAMPLE(aclnnInplaceFillScalar, BeyondTheCaches) {
  auto& self = c.Out("selfRef", ACL_INT64, {(4 << 20) + 3}).Strided({1}, 3);
  c.Scalar("value", 0x0102030405060708, ACL_INT64);
  if (!c.Run()) return;
  for (int64_t i = 0; i < self.count(); ++i) self.ExpectBits(i, {0x0102030405060708});
}

OP_EXAMPLE(aclnnInplaceFillScalar, RoundsOnce) {
  struct Row {
    aclDataType from;
    Real value;
    aclDataType to;
    Real right;
  };
  const std::vector<Row> rows = {{ACL_INT32, 0x1p30L + 0x1p22L + 1, ACL_BF16, 0x1p30L + 0x1p23L},
                                 {ACL_INT64, -0x1p62L - 0x1p54L - 1, ACL_BF16, -0x1p62L - 0x1p55L},
                                 {ACL_INT64, 0x1p62L + 0x1p38L + 1, ACL_FLOAT, 0x1p62L + 0x1p39L},
                                 {ACL_UINT64, 0x1p63L + 0x1p55L + 1, ACL_BF16, 0x1p63L + 0x1p56L},
                                 {ACL_UINT64, 0x1p63L + 0x1p39L + 1, ACL_FLOAT, 0x1p63L + 0x1p40L},
                                 {ACL_UINT64, 0x1p63L + 1, ACL_DOUBLE, 0x1p63L},
                                 {ACL_DOUBLE, 0x1p-134L + 0x1p-160L, ACL_BF16, 0x1p-133L},
                                 {ACL_DOUBLE, 1 + 0x1p-11L + 0x1p-50L, ACL_FLOAT16, 1 + 0x1p-10L}};
  c.Rounds(std::ssize(rows));
  const Row& row = rows[c.round()];
  auto& self = c.InOut("selfRef", row.to, {1}, AnyBits());
  c.Scalar("value", row.value, row.from);
  if (c.Run()) self.Expect(0, row.right);
}

OP_TEST(aclnnInplaceZero) {
  auto& self = AnySelfRef(c, c.AnyShape());
  if (!c.Run()) return;
  for (int64_t i = 0; i < self.count(); ++i) self.ExpectBits(i, {});
}

OP_TEST(aclnnInplaceOne) {
  auto& self = AnySelfRef(c, c.AnyShape());
  if (!c.Run()) return;
  for (int64_t i = 0; i < self.count(); ++i) self.ExpectBits(i, Encode(self.dtype, 1));
}

OP_TEST(aclnnInplaceMaskedFillScalar) {
  c.Rounds(80);
  const Broadcast shapes = c.BroadcastShapes(true);
  const aclDataType dtype = c.DType(kWithBool);
  auto& self = c.InOut("selfRef", dtype, shapes.first, AnyBits()).WithSpecials();
  auto& mask = c.In("mask", ACL_BOOL, shapes.second, OneOf({0, 1})).RefusesAllBut({ACL_BOOL});
  if (self.rank() > 0) mask.RefusesShapes({{self.shape.back() + 2}});
  const Element bits = AnyValue(c, dtype);
  if (!c.Run()) return;
  const std::vector<Real> fills = mask.BroadcastTo(self.shape);
  for (int64_t i = 0; i < self.count(); ++i) {
    const Real kept = dtype == ACL_BOOL ? Real(self[i] != 0) : self[i];
    self.Expect(i, fills[i] != 0 ? Decode(dtype, &bits) : kept);
  }
}

// Its length is the caller's choice, so a longer one is not refused.
Argument& RangeOut(Call& c, aclDataType dtype, const Shape& shape) {
  Argument& out = c.Out("out", dtype, shape);
  out.tied = false;
  return out;
}

void RangeOfReals(Call& c) {
  const int64_t count = Count(c.AnyShape(1, 1));
  const aclDataType kind = c.Pick({ACL_FLOAT, ACL_DOUBLE});
  auto& start = c.Scalar("start", c.Pick({0.0, 1.0, -7.3, 100.1}), kind).Refuses({kNan, kInf});
  auto& end = c.Scalar("end", 0, ACL_DOUBLE).Refuses({kNan, -kInf});
  auto& step = c.Scalar("step", c.Pick({1.0, 0.1, -0.37, -2.0}), kind);
  end.value = start.value + std::max(count - 0.5L, 0.0L) * step.value;
  step.Refuses({0, kNan});
  if (count > 0) step.Refuses({0, kNan, -step.value});
  Shape shape(c.Pick({1, 1, 4}), 1);
  shape.back() = count;
  auto& out = RangeOut(c, c.Pick(kReals), shape).RefusesDTypes({ACL_BOOL});
  out.RefusesShapes({{}, {2, count}});
  if (std::abs(step.value) < 1) out.RefusesDTypes({ACL_INT32});
  if (!c.Run()) return;
  for (int64_t i = 0; i < count; ++i) {
    const Real part = i * step.value;
    out.ExpectUlps(i, start.value + part, 0.5, 0x1p-52 * (std::abs(start.value) + std::abs(part)));
  }
}

OP_TEST(aclnnArange, Reals) { RangeOfReals(c); }
OP_TEST(aclnnRange) { RangeOfReals(c); }

OP_TEST(aclnnArange, Integers) {
  const int64_t count = Count(c.FilledShape(1, 1));
  const aclDataType dtype = c.Pick(kIntegers);
  const bool wide = dtype == ACL_INT64;
  const aclDataType kind = wide ? dtype : c.Pick({ACL_INT32, ACL_DOUBLE});
  const Real start = c.Between(-9, 99) + (wide ? c.Pick({0x1p62L, -0x1p62L}) : 0);
  const Real step = c.Pick({1, 1, -1, 3, -7});
  c.Scalar("start", start, kind);
  c.Scalar("end", start + (count - 1) * step + (step > 0 ? 1 : -1), kind);
  c.Scalar("step", step, kind).Refuses({0, -step});
  auto& out = RangeOut(c, dtype, {count});
  if (!c.Run()) return;
  for (int64_t i = 0; i < count; ++i) out.Expect(i, Converted(start + i * step, ACL_INT64, dtype));
}

OP_EXAMPLE(aclnnArange, AcrossAllOfInt64) {
  c.Scalar("start", -0x1p63L, ACL_INT64);
  c.Scalar("end", 0x1p63L - 1, ACL_INT64);
  c.Scalar("step", 0x1p62L, ACL_INT64);
  auto& out = c.Out("out", ACL_INT64, {4});
  if (!c.Run()) return;
  for (int64_t i = 0; i < 4; ++i) out.Expect(i, (i - 2) * 0x1p62L);
}

OP_EXAMPLE(aclnnArange, IntegersRoundOnce) {
  const std::vector<std::pair<aclDataType, Real>> ties = {
      {ACL_BF16, 0x1p30L + 0x1p22L}, {ACL_BF16, 0x1p62L + 0x1p54L}, {ACL_FLOAT, 0x1p62L + 0x1p38L}};
  c.Rounds(std::ssize(ties));
  const auto [dtype, tie] = ties[c.round()];
  c.Scalar("start", tie - 1, ACL_INT64);
  c.Scalar("end", tie + 2, ACL_INT64);
  c.Scalar("step", 1, ACL_INT64);
  auto& out = c.Out("out", dtype, {3});
  if (!c.Run()) return;
  for (int64_t i = 0; i < 3; ++i) out.Expect(i, Converted(tie - 1 + i, ACL_INT64, dtype));
}

// The lengths are torch-npu's, which counts an INT64 range after it has truncated it.
OP_EXAMPLE(aclnnArange, FractionsForAnIntegerOut) {
  struct Row {
    double start, end, step;
    aclDataType dtype;
    std::vector<Real> right;
  };
  const std::vector<Row> rows = {{0, -8.000001, -4, ACL_INT64, {0, -4}},
                                 {0, -8.000001, -4, ACL_INT32, {0, -4, -8}},
                                 {-1.5, 3, 1.5, ACL_INT64, {-1, 0, 1, 2}},
                                 {-1.5, 3, 1.5, ACL_INT32, {-1, 0, 1}}};
  c.Rounds(std::ssize(rows));
  const Row& row = rows[c.round()];
  c.Scalar("start", row.start, ACL_DOUBLE).Refuses({-0x1p64 * row.step});
  c.Scalar("end", row.end, ACL_DOUBLE);
  c.Scalar("step", row.step, ACL_DOUBLE);
  auto& out = RangeOut(c, row.dtype, {std::ssize(row.right)});
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, row.right[i]);
}

// 1 / 0.01F is 100 in float, and just above it in double.
OP_EXAMPLE(aclnnArange, CountedInFloatOrDouble) {
  c.Rounds(2);
  c.Scalar("start", 0);
  c.Scalar("end", 1);
  const Real step = c.Scalar("step", 0.01).value;
  auto& out = c.Out("out", ACL_DOUBLE, {100 + c.round()});
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, i * step);
}

}  // namespace
}  // namespace foothill::test
