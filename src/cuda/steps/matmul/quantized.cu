// A few rows are multiplied by weights that are converted in registers. For more, tiles of the
// weight are converted to FLOAT and multiplied by a Matmul step.

#include <cstdlib>

#include "cuda/steps/matmul/few_rows.h"

namespace foothill::cuda {
namespace {

// Places and strides count integers, which are bytes or nibbles.
struct QuantizedFactor {
  QuantizedFactor(const Job& job, const QuantizedMatmul& kind)
      : bytes(job.Address(job.step.inputs[1])),
        scale(job, job.step.inputs[2]),
        offset(job, job.step.inputs[3]),
        by_group(kind.group),
        quads_share_groups(kind.group % kQuadSize == 0) {
    const View& weight = job.step.inputs[1];
    const bool has_nibbles = weight.dtype == DType::kUint8;
    bits = has_nibbles ? 4 : 8;
    first = has_nibbles ? kind.first_nibble : 0;
    down = has_nibbles ? kind.nibble_strides[0] : weight.strides[0];
    across = has_nibbles ? kind.nibble_strides[1] : weight.strides[1];
  }

  // Gives the four integers side by side, from the lowest bit on.
  FOOTHILL_DEVICE uint4 Fetch(int64_t /*matrix*/, int64_t row, int count, int64_t column) const {
    const int64_t start = (first + row * down + column * across) * bits;
    const std::byte* const at = bytes + (start >> 3);
    if (count == kQuadSize && down == 1 && (start & 7) == 0) {
      if (bits == 8 && IsAligned(at, 4)) return {Load<uint32_t>(at), 0, 0, 0};
      if (bits == 4 && IsAligned(at, 2)) return {Load<uint16_t>(at), 0, 0, 0};
    }
    unsigned packed = 0;
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      const int64_t place = start + i * down * bits;
      if (i >= count) break;
      packed |= (Load<uint8_t>(bytes + (place >> 3)) >> (place & 7) & ((1U << bits) - 1))
                << i * bits;
    }
    return {packed, 0, 0, 0};
  }

  FOOTHILL_DEVICE Quad Decode(uint4 packed, int64_t row, int count, int64_t column) const {
    Quad weights = {};
    float factor = 0;
    float shift = 0;
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      if (i >= count) break;
      if (i == 0 || !quads_share_groups) {
        const int64_t group = by_group.Divide(row + i);
        factor = One(scale, group, column);
        if (offset.Exists()) shift = One(offset, group, column);
      }
      const int integer = static_cast<int>(packed.x << (32 - bits - i * bits)) >> (32 - bits);
      weights[i] = (static_cast<float>(integer) + shift) * factor;
    }
    return weights;
  }

  static FOOTHILL_DEVICE float One(const Matrix& matrix, int64_t row, int64_t column) {
    return WithFloatType(matrix.dtype, [&](auto type) {
      return Widen<float>(Load<decltype(type)>(matrix.base + matrix.Offset(row, column))).value;
    });
  }

  const std::byte* bytes;
  Matrix scale;
  Matrix offset;
  Divisor by_group;
  bool quads_share_groups;
  int bits;
  int64_t first;
  int64_t down;
  int64_t across;
};

// `tile` has a dense row for each column of the weight from `first` on.
void ConvertWeights(const Job& job, const QuantizedFactor& weight, int64_t first,
                    const View& tile) {
  const Matrix to(job, tile);
  const int64_t depth = tile.shape[1];
  const int64_t quads = DivideUp(depth, kQuadSize);
  const Divisor by_quads(Max(quads, 1));
  ForEach(
      job, tile.shape[0] * quads, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t column = by_quads.Divide(number);
        const int64_t quad = number - column * quads;
        const int64_t row = quad * kQuadSize;
        const int count = CountInQuad(depth, quad);
        QuadPlace{to.base + to.Offset(column, row), sizeof(float), count, DType::kFloat}.Write(
            weight.Decode(weight.Fetch(0, row, count, first + column), row, count, first + column));
      });
}

}  // namespace

void Run(const Job& job, const QuantizedMatmul& kind) {
  const QuantizedFactor weight(job, kind);
  const View& bias = job.step.inputs[4];
  Product product = {job.step.outputs[0], job.step.inputs[0], kAbsent,
                     bias.Empty() ? kAbsent : bias};
  if (product.rows() <= kFewRows) {
    return StartFewRows(job, product, weight,
                        weight.across != 0 && std::abs(weight.across) < std::abs(weight.down));
  }
  if (product.a.dtype != DType::kFloat) product.a = job.AddCopy(product.a, DType::kFloat);
  const int64_t fitting = job.TileBytes() / sizeof(float) / Max(product.depth(), 1);
  const int64_t width = Min(Max(fitting / kChunkBytes, 1) * kChunkBytes, product.columns());
  const View tiles = job.AddTemporary(DType::kFloat, Shape::Of({width, product.depth()}));
  for (int64_t first = 0; first < product.columns(); first += width) {
    const int64_t count = Min(width, product.columns() - first);
    const View tile = tiles.Narrow(0, 0, count);
    ConvertWeights(job, weight, first, tile);
    std::vector<View> inputs = {product.a, tile.Transpose(0, 1)};
    if (!bias.Empty()) inputs.push_back(bias.Narrow(1, first, count));
    job.RunStep(Matmul{}, inputs, {product.out.Narrow(1, first, count)});
  }
}

}  // namespace foothill::cuda
