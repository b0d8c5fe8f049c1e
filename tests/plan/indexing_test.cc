// Random Scatter steps with several indices and every op, against the same loop in C++.

#include <algorithm>
#include <cmath>
#include <random>
#include <string_view>

#include "foothill/foothill.h"
#include "ops/indexing/indices.h"
#include "probe.h"

namespace foothill::probe {
namespace {

// The same elements with their axes in reverse order.
View Reversed(View view) {
  const int rank = view.shape.rank;
  for (int axis = 0; axis < rank / 2; ++axis) view = view.Transpose(axis, rank - 1 - axis);
  return view;
}

// Where element `number` of a shape lies in a dense tensor that broadcasts to it.
int64_t OffsetIn(const View& dense, const Shape& shape, int64_t number) {
  int64_t offset = 0;
  for (int axis = shape.rank - 1; axis >= 0; number /= shape[axis--]) {
    offset += number % shape[axis] * dense.strides[axis];
  }
  return offset;
}

View DenseOf(const Shape& shape) { return View{.shape = shape}.Dense(); }

template <class T>
T Combine(ScatterOp op, T a, T b) {
  if (op == ScatterOp::kAssign) return b;
  if (op == ScatterOp::kAdd) return a + b;
  if (op == ScatterOp::kMultiply) return a * b;
  if (std::isnan(a) || std::isnan(b)) return a + b;
  return op == ScatterOp::kMin ? std::min(a, b) : std::max(a, b);
}

template <class T>
void CheckScatter(DType dtype, uint64_t seed) {
  std::mt19937_64 engine(seed);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(engine() % limit); };
  const auto size = [&] { return 1 + below(below(4) == 0 ? 20 : 4); };
  Shape table = {static_cast<int>(1 + below(3))};
  for (int axis = 0; axis < table.rank; ++axis) table.sizes[axis] = size();
  const auto axes = static_cast<uint32_t>(1 + below((1 << table.rank) - 1));
  const int shared = table.rank - std::popcount(axes);
  const auto first = static_cast<int>(below(shared + 1));
  Indexing indexing(axes, first, static_cast<int>(below(4)));
  indexing.wraps = below(2) == 0;
  if (below(2) == 0) indexing.ignored = below(2) == 0 ? 0 : -99;
  Shape list = {shared + indexing.count};
  for (int axis = 0; axis < list.rank; ++axis) {
    list.sizes[axis] = indexing.IsOwn(axis) ? size() : table[indexing.TableAxisOf(axis)];
  }
  const auto op = static_cast<ScatterOp>(below(5));

  // No product of the integers overflows.
  const auto draw = [&](const Shape& shape) {
    std::vector<T> values(shape.Count());
    for (T& value : values) {
      value = static_cast<T>(op == ScatterOp::kMultiply ? 2 * below(2) - 1 : below(99) - 49);
      if constexpr (std::is_floating_point_v<T>) value = below(99) == 0 ? NAN : value / 7;
    }
    return values;
  };
  std::vector<T> expected = draw(table);
  const std::vector<T> values = draw(list);
  const bool reverses = below(2) == 0;
  const View stored = reverses ? Reversed(Reversed(DenseOf(list)).Dense()) : DenseOf(list);
  std::vector<Tensor> tensors = {
      Tensor::Of(dtype, table, expected),
      Tensor::Of(dtype, reverses ? Reversed(stored).shape : list, values)};

  View walk = DenseOf(list);
  for (int axis = 0; axis < list.rank; ++axis) {
    walk.strides[axis] =
        indexing.IsOwn(axis) ? 0 : DenseOf(table).strides[indexing.TableAxisOf(axis)];
  }
  std::vector<int64_t> places(list.Count());
  for (int64_t i = 0; i < list.Count(); ++i) places[i] = OffsetIn(walk, list, i);
  for (int axis = 0; axis < table.rank; ++axis) {
    if (!indexing.IsIndexed(axis)) continue;
    Shape shape = list;
    for (int i = 0; i < shape.rank; ++i) shape.sizes[i] = below(3) == 0 ? 1 : shape[i];
    std::vector<int64_t> indices(shape.Count());
    for (int64_t& index : indices) {
      index = below(table[axis]) - (indexing.wraps ? below(2) * table[axis] : 0);
      if (below(9) == 0) index = indexing.ignored.value_or(index);
    }
    tensors.push_back(Tensor::Of(DType::kInt64, shape, indices));
    for (int64_t i = 0; i < list.Count(); ++i) {
      const int64_t index = indices[OffsetIn(DenseOf(shape), list, i)];
      places[i] += (index + 99 * table[axis]) % table[axis] * DenseOf(table).strides[axis];
      if (index == indexing.ignored) places[i] = INT64_MIN;
    }
  }
  for (int64_t i = 0; i < list.Count(); ++i) {
    if (places[i] < 0) continue;
    expected[places[i]] = Combine(op, expected[places[i]], values[OffsetIn(stored, list, i)]);
  }

  ASSERT_EQ(Run(tensors,
                [&](PlanBuilder& plan, std::span<const View> views) {
                  indexing::Lookup lookup = {indexing, {}};
                  for (const View& index : views.subspan(2)) {
                    lookup.indices.push_back(index.BroadcastTo(list));
                  }
                  return indexing::AddScatter(plan, op, reverses ? Reversed(views[1]) : views[1],
                                              lookup, views[0]);
                }),
            ACL_SUCCESS)
      << aclGetRecentErrMsg();
  const auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  ASSERT_TRUE(std::ranges::equal(tensors[0].Values<T>(), expected, same)) << "seed " << seed;
}

TEST(Scatter, CombinesInRowMajorOrder) {
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  for (uint64_t seed = 0; seed < 1500 && !HasFailure(); seed += 5) {
    CheckScatter<float>(DType::kFloat, seed);
    CheckScatter<double>(DType::kDouble, seed + 1);
    CheckScatter<int16_t>(DType::kInt16, seed + 2);
    CheckScatter<int32_t>(DType::kInt32, seed + 3);
    CheckScatter<int64_t>(DType::kInt64, seed + 4);
  }
}

}  // namespace
}  // namespace foothill::probe
