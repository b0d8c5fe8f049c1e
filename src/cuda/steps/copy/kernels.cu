// Within one dtype, a thread moves a word of up to 16 bytes, and a transposition goes through tiles
// in shared memory. Between floating-point dtypes, a thread converts quads, and between any others
// single elements. Neighbouring copies of matrices, as in a concatenation, share one launch.

#include <cstdlib>

#include "cuda/device/batch.h"
#include "cuda/device/bisect.h"
#include "cuda/device/each.h"
#include "cuda/device/items.h"
#include "cuda/device/quads.h"
#include "cuda/device/words.h"

namespace foothill::cuda {
namespace {

constexpr int kWordsPerThread = 4;
constexpr int64_t kWordsPerTile = kWordsPerThread * kBlockThreads;

// Moves a tile of words. locate(number) gives the offsets of the output and the input.
template <class Locate>
FOOTHILL_DEVICE void MoveTile(std::byte* to, const std::byte* from, int bytes, int64_t tile,
                              int64_t count, const Locate& locate) {
  const int64_t first = tile * kWordsPerTile + threadIdx.x;
  uint4 words[kWordsPerThread] = {};
  int64_t targets[kWordsPerThread] = {};
  FOOTHILL_UNROLL for (int i = 0; i < kWordsPerThread; ++i) {
    if (first + i * kBlockThreads >= count) break;
    const BasicOffsets<2> offsets = locate(first + i * kBlockThreads);
    targets[i] = offsets[0];
    words[i] = LoadWord(from + offsets[1], bytes);
  }
  FOOTHILL_UNROLL for (int i = 0; i < kWordsPerThread; ++i) {
    if (first + i * kBlockThreads < count) StoreWord(words[i], to + targets[i], bytes);
  }
}

struct WordArguments {
  Words<2> words;
  std::byte* to;
  const std::byte* from;
};

__global__ void __launch_bounds__(kBlockThreads)
    CopyWords(const __grid_constant__ WordArguments a, Guard guard) {
  if (guard.Stops()) return;
  const int64_t count = a.words.locate.count();
  for (int64_t tile = blockIdx.x; tile * kWordsPerTile < count; tile += gridDim.x) {
    MoveTile(a.to, a.from, a.words.bytes, tile, count, a.words.locate);
  }
}

struct MatrixArguments {
  static constexpr int kCapacity = 40;
  struct Matrix {
    std::byte* to;
    const std::byte* from;
    BasicAxis<2> across;
    BasicAxis<2> down;
    Divisor by_across;
    int64_t first_tile;
    int bytes;
  };

  Matrix matrices[kCapacity];
  int count;
  int64_t tiles;
};

__global__ void __launch_bounds__(kBlockThreads)
    CopyMatrices(const __grid_constant__ MatrixArguments a, Guard guard) {
  if (guard.Stops()) return;
  for (int64_t tile = blockIdx.x; tile < a.tiles; tile += gridDim.x) {
    const auto& its =
        a.matrices[Bisect(a.count, [&](int64_t i) { return a.matrices[i].first_tile <= tile; }) -
                   1];
    MoveTile(its.to, its.from, its.bytes, tile - its.first_tile, its.across.size * its.down.size,
             [&](int64_t number) {
               const int64_t row = its.by_across.Divide(number);
               const int64_t column = number - row * its.across.size;
               return BasicOffsets<2>{row * its.down.strides[0] + column * its.across.strides[0],
                                      row * its.down.strides[1] + column * its.across.strides[1]};
             });
  }
}

constexpr int kTileSide = 64;

// The output is dense across a tile, and the input down it.
struct TransposeArguments {
  std::byte* to;
  const std::byte* from;
  BasicAxis<2> across;
  BasicAxis<2> down;
  BasicLocator<2> matrices;
};

template <class Word>
__global__ void __launch_bounds__(kBlockThreads)
    TransposeTiles(const __grid_constant__ TransposeArguments a, Guard guard) {
  // The longer rows spread a column over the banks.
  __shared__ Word words[kTileSide][kTileSide + (sizeof(Word) < 4 ? 4 / sizeof(Word) : 1)];
  constexpr int kLinesAtOnce = kBlockThreads / kTileSide;
  if (guard.Stops()) return;
  const int64_t wide = DivideUp(a.across.size, kTileSide);
  const int64_t tall = DivideUp(a.down.size, kTileSide);
  const int near = threadIdx.x % kTileSide;
  const int far = threadIdx.x / kTileSide;
  for (int64_t tile = blockIdx.x; tile < wide * tall * a.matrices.count(); tile += gridDim.x) {
    const auto matrix = a.matrices(tile / wide / tall);
    const int64_t left = tile % wide * kTileSide;
    const int64_t top = tile / wide % tall * kTileSide;
    const auto offset = [&](int k, int row, int column) {
      return matrix[k] + (top + row) * a.down.strides[k] + (left + column) * a.across.strides[k];
    };
    const auto exists = [&](int row, int column) {
      return top + row < a.down.size && left + column < a.across.size;
    };
    FOOTHILL_UNROLL for (int i = 0; i < kTileSide; i += kLinesAtOnce) {
      if (exists(near, far + i))
        words[far + i][near] = Load<Word>(a.from + offset(1, near, far + i));
    }
    __syncthreads();
    FOOTHILL_UNROLL for (int i = 0; i < kTileSide; i += kLinesAtOnce) {
      if (exists(far + i, near)) Store(words[near][far + i], a.to + offset(0, far + i, near));
    }
    __syncthreads();
  }
}

// The axis along which the input is dense, if tiles would help, and else 0.
int TransposedAxis(const Words<2>& words) {
  constexpr int64_t kLeastSide = 16;
  const BasicLocator<2>& locate = words.locate;
  if (words.bytes == kChunkBytes || locate.axis(0).size < kLeastSide ||
      std::abs(locate.axis(0).strides[1]) <= words.bytes) {
    return 0;
  }
  for (int i = 1; i < locate.rank(); ++i) {
    if (locate.axis(i).strides[1] == words.bytes && locate.axis(i).size >= kLeastSide) return i;
  }
  return 0;
}

Words<2> WordsOfCopy(const Job& job, const Step& step) {
  return {job, InMemoryOrder<2>({step.outputs[0], step.inputs[0]}), 2};
}

void MoveBits(const Job& job) {
  const View& from = job.step.inputs[0];
  const View& to = job.step.outputs[0];
  if (const int64_t bulk = BulkOf(to); bulk > 0 && from.strides == from.Dense().strides) {
    for (const auto& [first, count] :
         {std::pair{int64_t{0}, bulk}, {bulk, to.shape.Count() - bulk}}) {
      job.RunStep(Copy{}, {FlatPart(from, first, count)}, {FlatPart(to, first, count)});
    }
    return;
  }
  const Words<2> words = WordsOfCopy(job, job.step);
  const int down = TransposedAxis(words);
  if (down == 0) {
    return job.Start(CopyWords, {words, job.Address(0), job.Address(1)},
                     DivideUp(words.locate.count(), kWordsPerTile));
  }
  TransposeArguments a = {
      job.Address(0), job.Address(1), words.locate.axis(0), words.locate.axis(down), {}};
  for (int i = 1; i < words.locate.rank(); ++i) {
    if (i != down) a.matrices.Append(words.locate.axis(i));
  }
  const int64_t tiles =
      DivideUp(a.across.size, kTileSide) * DivideUp(a.down.size, kTileSide) * a.matrices.count();
  WithWord(words.bytes, [&](auto word) { job.Start(TransposeTiles<decltype(word)>, a, tiles); });
}

struct QuadArguments {
  Operand to;
  Operand from;
  ProgramLocator locate;
};

__global__ void __launch_bounds__(kBlockThreads)
    ConvertQuads(const __grid_constant__ QuadArguments a, Guard guard) {
  if (guard.Stops()) return;
  for (int64_t first = blockIdx.x * kWordsPerTile + threadIdx.x; first < a.locate.count();
       first += gridDim.x * kWordsPerTile) {
    const auto place = [&](const Operand& operand, int k, int i) {
      const int64_t number = first + i * kBlockThreads;
      return QuadPlace{operand.base + a.locate(number, k), a.locate.InnerStride(k),
                       a.locate.WidthAt(number), operand.dtype};
    };
    uint4 bits[kWordsPerThread];
    FOOTHILL_UNROLL for (int i = 0; i < kWordsPerThread; ++i) bits[i] = place(a.from, 1, i).Fetch();
    FOOTHILL_UNROLL for (int i = 0; i < kWordsPerThread; ++i) {
      place(a.to, 0, i).Write(QuadPlace::Decode(bits[i], a.from.dtype));
    }
  }
}

struct ElementArguments : Items {};

__global__ void __launch_bounds__(kBlockThreads)
    ConvertElements(const __grid_constant__ ElementArguments a, Guard guard) {
  if (guard.Stops()) return;
  const Operand& from = a.operands[1];
  const Operand& to = a.operands[0];
  uint64_t x[kElementsPerThread] = {};
  ForEachItem<kElementsPerThread, 1>(
      a, [&](int i, const Offsets& offsets) { x[i] = LoadRaw(from, offsets[1]).low; },
      [&](int i, int64_t offset) { StoreAs(x[i], from.dtype, to, offset); });
}

}  // namespace

void Run(const Job& job, const Copy& /*copy*/) {
  if (job.TypeOf(0) == job.TypeOf(1)) return MoveBits(job);
  if (kQuadTypes.Contains(job.TypeOf(0)) && kQuadTypes.Contains(job.TypeOf(1))) {
    const QuadArguments a = {OperandAt(job, 0), OperandAt(job, 1),
                             ProgramLocator(ProgramSpace::MemoryOrder(job.step, 0), kQuadSize)};
    return job.Start(ConvertQuads, a, DivideUp(a.locate.count(), kWordsPerTile));
  }
  const ElementArguments a = {{job, IterationSpace::MemoryOrder(job.step, 0)}};
  job.Start(ConvertElements, a, a.Blocks());
}

size_t RunTogether(const Job& job, const Copy& /*copy*/, std::span<const Step> steps) {
  MatrixArguments a = {};
  IndependentSteps independent(job);
  for (const Step& step : steps.first(Min(std::ssize(steps), MatrixArguments::kCapacity))) {
    if (!std::holds_alternative<Copy>(step.kind) || step.inputs[0].dtype != step.outputs[0].dtype) {
      break;
    }
    const Words<2> words = WordsOfCopy(job, step);
    if (words.locate.rank() > 2 || TransposedAxis(words) != 0 || !independent.Add(step)) break;
    a.matrices[a.count++] = {job.Address(step.outputs[0]),
                             job.Address(step.inputs[0]),
                             words.locate.axis(0),
                             words.locate.axis(1),
                             Divisor(words.locate.axis(0).size),
                             a.tiles,
                             words.bytes};
    a.tiles += DivideUp(words.locate.count(), kWordsPerTile);
  }
  if (a.count < 2) return 0;
  job.Start(CopyMatrices, a, a.tiles);
  return a.count;
}

}  // namespace foothill::cuda
