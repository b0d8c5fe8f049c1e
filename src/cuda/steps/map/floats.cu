// The kernels that run programs of floats. One takes any layouts. The other takes a batch of steps
// with dense operands and the same instructions, such as the entries of a foreach operator.

#include "cuda/steps/map/floats.h"

#include <cstring>

#include "cuda/device/batch.h"
#include "cuda/device/bisect.h"
#include "cuda/device/locator.h"
#include "cuda/steps/map/float_interpreter.h"

namespace foothill::cuda {
namespace {

constexpr int64_t kQuadsPerTile = kQuadsPerThread * kFloatThreads;

// place(quad, operand) counts the operands as in Offsets.
template <class Place>
FOOTHILL_DEVICE void MapTile(const Bytecode& code, const Constant* constants, const Place& place) {
  InterpretFloats(code, constants,
                  [&](int quad, int k) { return place(quad, code.output_count + k); });
  for (int k = 0; k < code.output_count; ++k) {
    FOOTHILL_UNROLL for (int quad = 0; quad < kQuadsPerThread; ++quad) {
      place(quad, k).Write(QuadValues().Get(code.SourceOf(k).result, quad));
    }
  }
}

struct FloatArguments {
  Bytecode code;
  std::byte* bases[kMaxProgramOperands];
  DType dtypes[kMaxProgramOperands];
  ProgramLocator locate;
  int64_t first_quad;
};

__global__ void __launch_bounds__(kFloatThreads)
    MapFloats(const __grid_constant__ FloatArguments a, Guard guard) {
  if (guard.Stops()) return;
  for (int64_t first = a.first_quad + blockIdx.x * kQuadsPerTile + threadIdx.x;
       first < a.locate.count(); first += gridDim.x * kQuadsPerTile) {
    MapTile(a.code, a.code.constants.data(), [&](int quad, int k) {
      const int64_t number = first + quad * kFloatThreads;
      return QuadPlace{a.bases[k] + a.locate(number, k), a.locate.InnerStride(k),
                       a.locate.WidthAt(number), a.dtypes[k]};
    });
  }
}

struct BatchArguments {
  // An entry has these words, then the address of each operand, and then its constants.
  enum Word : uint8_t { kFirstTile, kElements, kBroadcast, kFirstAddress };
  static constexpr int kCapacity = 380;

  Bytecode code;
  DType dtypes[kMaxProgramOperands];
  int sizes[kMaxProgramOperands];
  int operands;
  int entry_words;
  int entries;
  int64_t tiles;
  Constant words[kCapacity];
};

__global__ void __launch_bounds__(kFloatThreads)
    MapBatch(const __grid_constant__ BatchArguments a, Guard guard) {
  using Word = BatchArguments::Word;
  if (guard.Stops()) return;
  for (int64_t tile = blockIdx.x; tile < a.tiles; tile += gridDim.x) {
    const int64_t after = Bisect(a.entries, [&](int64_t i) {
      return a.words[i * a.entry_words + Word::kFirstTile].integer <= tile;
    });
    const Constant* const entry = a.words + (after - 1) * a.entry_words;
    const int64_t first = (tile - entry[Word::kFirstTile].integer) * kQuadsPerTile + threadIdx.x;
    if (first * kQuadSize >= entry[Word::kElements].integer) continue;
    MapTile(a.code, entry + Word::kFirstAddress + a.operands, [&](int quad, int k) {
      const int64_t number = first + quad * kFloatThreads;
      const int64_t stride = (entry[Word::kBroadcast].integer >> k & 1) != 0 ? 0 : a.sizes[k];
      return QuadPlace{
          BitCast<std::byte*>(entry[Word::kFirstAddress + k]) + number * kQuadSize * stride, stride,
          CountInQuad(entry[Word::kElements].integer, number), a.dtypes[k]};
    });
  }
}

bool RunsInFloats(const Step& step, const Bytecode& code) {
  return IsFloatProgram(step, code) && std::ranges::all_of(step.outputs, [](const View& its) {
           return kQuadTypes.Contains(its.dtype);
         });
}

int CountConstants(const Bytecode& code) {
  int count = 0;
  for (const Instruction& its : std::span(code.instructions).first(code.size)) {
    const int own = InfoOf(its.opcode).constants;
    if (own > 0) count = std::max(count, its.first_constant + own);
  }
  return count;
}

// They may differ in their constants.
bool HaveSameInstructions(const Bytecode& a, const Bytecode& b) {
  return a.size == b.size && a.output_count == b.output_count &&
         std::memcmp(a.instructions.data(), b.instructions.data(), a.size * sizeof(Instruction)) ==
             0 &&
         std::equal(a.outputs.begin(), a.outputs.begin() + a.output_count, b.outputs.begin());
}

// Writes the step's entry behind the others. False if the step does not suit the batch.
bool WriteEntry(const Job& job, const Step& step, BatchArguments& a) {
  using Word = BatchArguments::Word;
  const auto* const map = std::get_if<Map>(&step.kind);
  if (map == nullptr || !HaveSameInstructions(map->code, a.code) ||
      std::ssize(step.inputs) + std::ssize(step.outputs) != a.operands) {
    return false;
  }
  const ProgramSpace space = ProgramSpace::MemoryOrder(step, 0);
  if (space.rank() > 1) return false;
  Constant* const entry = a.words + a.entries * a.entry_words;
  entry[Word::kFirstTile].integer = a.tiles;
  entry[Word::kElements].integer = space.Count();
  entry[Word::kBroadcast].integer = 0;
  for (int k = 0; k < a.operands; ++k) {
    const View& view = OperandOf(step, k);
    const int64_t stride = space[0].strides[k];
    if (view.dtype != a.dtypes[k] || (stride != 0 && stride != a.sizes[k])) return false;
    if (stride == 0) entry[Word::kBroadcast].integer |= int64_t{1} << k;
    entry[Word::kFirstAddress + k] = BitCast<Constant>(job.Address(view));
  }
  std::copy_n(map->code.constants.begin(), a.entry_words - Word::kFirstAddress - a.operands,
              entry + Word::kFirstAddress + a.operands);
  return true;
}

}  // namespace

bool StartFloatProgram(const Job& job, const Bytecode& code, int64_t first) {
  if (!RunsInFloats(job.step, code)) return false;
  FloatArguments a = {code,
                      {},
                      {},
                      ProgramLocator(ProgramSpace::MemoryOrder(job.step, 0), kQuadSize),
                      first / kQuadSize};
  for (int k = 0; k < job.OperandCount(); ++k) {
    a.bases[k] = job.Address(k);
    a.dtypes[k] = job.TypeOf(k);
  }
  job.Start(MapFloats, a, DivideUp(a.locate.count() - a.first_quad, kQuadsPerTile), kFloatThreads,
            QuadValues::BytesFor(code));
  return true;
}

size_t RunTogether(const Job& job, const Map& map, std::span<const Step> steps) {
  if (!RunsInFloats(job.step, map.code)) return 0;
  BatchArguments a = {map.code, {}, {}, job.OperandCount(), 0, 0, 0, {}};
  a.entry_words = BatchArguments::kFirstAddress + a.operands + CountConstants(map.code);
  for (int k = 0; k < a.operands; ++k) {
    a.dtypes[k] = job.TypeOf(k);
    a.sizes[k] = SizeOf(a.dtypes[k]);
  }
  IndependentSteps independent(job);
  for (const Step& step : steps.first(Min(std::ssize(steps), a.kCapacity / a.entry_words))) {
    if (!WriteEntry(job, step, a) || !independent.Add(step)) break;
    ++a.entries;
    a.tiles += DivideUp(step.outputs[0].shape.Count(), kQuadsPerTile * kQuadSize);
  }
  if (a.entries < 2) return 0;
  job.Start(MapBatch, a, a.tiles, kFloatThreads, QuadValues::BytesFor(map.code));
  return a.entries;
}

}  // namespace foothill::cuda
