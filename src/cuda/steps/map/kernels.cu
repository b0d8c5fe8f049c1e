// One kernel interprets any program, element by element, and floats.cu has faster ones for programs
// of floats. The most used opcodes also have kernels of their own, for a program that is just that
// opcode. Where the innermost axis is dense and aligned, a thread then takes 16 bytes of each input
// at a time.

#include <algorithm>
#include <type_traits>

#include "cuda/device/items.h"
#include "cuda/steps/map/floats.h"
#include "cuda/steps/map/interpreter.h"

namespace foothill::cuda {
namespace {

constexpr int kChunksPerThread = 2;

struct ProgramArguments {
  Interpreter interpreter;
  ProgramLocator locate;
  int64_t begin;
  int64_t end;
};

__global__ void __launch_bounds__(kBlockThreads)
    MapProgram(const __grid_constant__ ProgramArguments a, Guard guard) {
  if (guard.Stops()) return;
  __shared__ SharedValues values;
  const Interpreter& interpreter = a.interpreter;
  const int64_t tile = int64_t{kBlockThreads} * interpreter.items();
  for (int64_t first = a.begin + tile * blockIdx.x + threadIdx.x; first < a.end;
       first += tile * gridDim.x) {
    const auto count =
        static_cast<int>(Min(interpreter.items(), DivideUp(a.end - first, kBlockThreads)));
    const auto locate = [&](int item, int operand) {
      return a.locate(first + item * kBlockThreads, operand);
    };
    interpreter.Run(values, count, locate);
    for (int k = 0; k < interpreter.code().output_count; ++k) {
      const DType type = interpreter.code().SourceOf(k).type();
      for (int item = 0; item < count; ++item) {
        StoreAs(interpreter.Result(values, k, item), type, interpreter.operand(k), locate(item, k));
      }
    }
  }
}

void StartProgram(const Job& job, const Bytecode& code, int64_t first) {
  if (first == job.step.outputs[0].shape.Count() || StartFloatProgram(job, code, first)) return;
  const ProgramSpace space = ProgramSpace::MemoryOrder(job.step, 0);
  const ProgramArguments a = {{job, code}, ProgramLocator(space), first, space.Count()};
  job.Start(MapProgram, a, DivideUp(a.end - a.begin, kBlockThreads * a.interpreter.items()));
}

template <Opcode kOpcode>
struct MapArguments : Items {
  math::Functor<kOpcode> functor;
};

template <Opcode kOpcode>
constexpr int kInputs = math::kInfo<kOpcode>.inputs;

template <Opcode kOpcode>
constexpr bool kIsLogic = math::kInfo<kOpcode>.domain == Domain::kTruth;

// These also have a kernel that goes element by element.
template <Opcode kOpcode>
constexpr bool kStandsAlone = kIsLogic<kOpcode> || kOpcode == Opcode::kLogit ||
                              kOpcode == Opcode::kClampedLogit || kOpcode == Opcode::kLogitGrad;

constexpr Opcode kMostUsed[] = {
    Opcode::kAdd,       Opcode::kMul,       Opcode::kDiv,         Opcode::kAffine,
    Opcode::kDivScalar, Opcode::kThreshold, Opcode::kSelect,      Opcode::kClamp,
    Opcode::kSqrt,      Opcode::kExp,       Opcode::kTanh,        Opcode::kSigmoid,
    Opcode::kSilu,      Opcode::kSiluGrad,  Opcode::kSwiGlu,      Opcode::kGelu,
    Opcode::kGeluGrad,  Opcode::kTanhGelu,  Opcode::kTanhGeluGrad};

template <Opcode kOpcode>
constexpr bool kHasChunks = kStandsAlone<kOpcode> || std::ranges::count(kMostUsed, kOpcode) > 0;

// One result from input(0), and input(1) if the opcode takes two. T is their type in memory, or for
// truth values an integer of its size.
template <class T, Opcode kOpcode, class Input>
FOOTHILL_DEVICE auto Apply(const MapArguments<kOpcode>& a, const Input& input) {
  if constexpr (kIsLogic<kOpcode>) {
    const auto x = [&](int k) {
      return math::Flag{(input(k) & static_cast<T>(a.operands[k + 1].truth_mask)) != 0};
    };
    return static_cast<uint8_t>(ApplyFunctor<kOpcode, math::Precision::kFull>(a.functor, x).value);
  } else {
    // The others share their tensors with an interpreter, and must give its bits.
    constexpr auto kPrecision = kStandsAlone<kOpcode> ? kPrecisionOf<T> : math::Precision::kFull;
    return Narrow<T>(ApplyFunctor<kOpcode, kPrecision>(
        a.functor, [&](int k) { return Widen<float>(input(k)); }));
  }
}

template <Opcode kOpcode>
FOOTHILL_DEVICE Raw ApplyToRaw(const MapArguments<kOpcode>& a, const Raw (&x)[kInputs<kOpcode>]) {
  if constexpr (kIsLogic<kOpcode>) {
    return {Apply<uint64_t>(a, [&](int k) { return x[k].low | x[k].high; }) ? a.operands[0].one : 0,
            0};
  } else {
    return WithFloatType(a.operands[0].dtype, [&](auto type) {
      using T = decltype(type);
      using Word = WordOf<sizeof(T)>;
      const auto input = [&](int k) { return BitCast<T>(static_cast<Word>(x[k].low)); };
      return Raw{BitCast<Word>(Apply<T>(a, input)), 0};
    });
  }
}

template <Opcode kOpcode, class T>
__global__ void __launch_bounds__(kBlockThreads)
    MapChunks(const __grid_constant__ MapArguments<kOpcode> a, Guard guard) {
  if (guard.Stops()) return;
  uint4 x[kChunksPerThread][kInputs<kOpcode>] = {};
  ForEachItem<kChunksPerThread, kChunkSize<T>>(
      a,
      [&](int i, const Offsets& offsets) {
        FOOTHILL_UNROLL for (int k = 0; k < kInputs<kOpcode>; ++k) {
          x[i][k] = Load<uint4>(a.operands[k + 1].base + offsets[k + 1]);
        }
      },
      [&](int i, int64_t offset) {
        std::array<std::conditional_t<kIsLogic<kOpcode>, uint8_t, T>, kChunkSize<T>> y;
        FOOTHILL_UNROLL for (int j = 0; j < kChunkSize<T>; ++j) {
          y[j] = Apply<T>(a, [&](int k) { return BitCast<Chunk<T>>(x[i][k])[j]; });
        }
        if constexpr (kIsLogic<kOpcode> && sizeof(T) > 1) {
          if (a.operands[0].size > 1) {
            Chunk<T> wide;
            FOOTHILL_UNROLL for (int j = 0; j < kChunkSize<T>; ++j) {
              wide[j] = y[j] != 0 ? static_cast<T>(a.operands[0].one) : 0;
            }
            return Store(wide, a.operands[0].base + offset);
          }
        }
        Store(y, a.operands[0].base + offset);
      });
}

template <Opcode kOpcode>
__global__ void __launch_bounds__(kBlockThreads)
    MapElements(const __grid_constant__ MapArguments<kOpcode> a, Guard guard) {
  if (guard.Stops()) return;
  Raw x[kElementsPerThread][kInputs<kOpcode>] = {};
  ForEachItem<kElementsPerThread, 1>(
      a,
      [&](int i, const Offsets& offsets) {
        FOOTHILL_UNROLL for (int k = 0; k < kInputs<kOpcode>; ++k) {
          x[i][k] = LoadRaw(a.operands[k + 1], offsets[k + 1]);
        }
      },
      [&](int i, int64_t offset) { StoreRaw(ApplyToRaw(a, x[i]), a.operands[0], offset); });
}

// How many of the first elements MapChunks can take. Its operands have one size, except that a
// truth value may be stored in a byte.
template <Opcode kOpcode>
int64_t ChunkedCount(const MapArguments<kOpcode>& a, const IterationSpace& space) {
  const int size = a.operands[1].size;
  const int width = kChunkBytes / size;
  if (width == 1 || (space.rank() > 1 && space[0].size % width != 0)) return 0;
  for (int k = 0; k <= kInputs<kOpcode>; ++k) {
    const Operand& operand = a.operands[k];
    const int wanted = k == 0 && operand.size == 1 ? 1 : size;
    if (operand.size != wanted || space[0].strides[k] != wanted ||
        !IsAligned(operand.base, wanted * width) || !KeepsAlignment(space, 1, k, wanted * width)) {
      return 0;
    }
  }
  return a.end - a.end % width;
}

template <Opcode kOpcode>
void StartChunks(const Job& job, MapArguments<kOpcode> a, int64_t count) {
  if (count == 0) return;
  a.end = count;
  const auto start = [&](auto type) {
    using T = decltype(type);
    return job.Start(MapChunks<kOpcode, T>, a, a.Blocks(kChunksPerThread * kChunkSize<T>));
  };
  if constexpr (kIsLogic<kOpcode>) {
    return WithWord(a.operands[1].size, start);
  } else {
    return WithFloatType(a.operands[1].dtype, start);
  }
}

template <Opcode kOpcode>
void RunOpcode(const Job& job, const Bytecode& code) {
  if constexpr (kHasChunks<kOpcode>) {
    const DType dtype = job.TypeOf(0);
    const bool one_float_type = code.last().type() == DType::kFloat &&
                                kFloatTypes.Contains(dtype) && job.TypeOf(1) == dtype &&
                                job.TypeOf(kInputs<kOpcode>) == dtype;
    if (!kIsLogic<kOpcode> && !one_float_type) return StartProgram(job, code, 0);
    const IterationSpace space = IterationSpace::MemoryOrder(job.step, 0);
    MapArguments<kOpcode> a = {{job, space},
                               math::MakeFunctor<kOpcode>(code.ConstantsOf(code.last()))};
    const int64_t taken = ChunkedCount(a, space);
    StartChunks(job, a, taken);
    if constexpr (kStandsAlone<kOpcode>) {
      a.begin = taken;
      job.Start(MapElements<kOpcode>, a, a.Blocks());
    } else {
      return StartProgram(job, code, taken);
    }
  } else {
    return StartProgram(job, code, 0);
  }
}

}  // namespace

void Run(const Job& job, const Map& map) {
  if (!map.code.is_single) return StartProgram(job, map.code, 0);
#define FOOTHILL_RUNNER(name, ...) RunOpcode<Opcode::k##name>,
  static constexpr void (*kRunners[])(const Job&,
                                      const Bytecode&) = {FOOTHILL_OPCODES(FOOTHILL_RUNNER)};
#undef FOOTHILL_RUNNER
  kRunners[static_cast<int>(map.code.last().opcode)](job, map.code);
}

}  // namespace foothill::cuda
