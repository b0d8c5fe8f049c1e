// Runs a Map step, a row or a tile at a time. A program of one opcode goes straight to that
// opcode's loop, which may take narrow dtypes as they are. Any other is interpreted.

#include <algorithm>

#include "cpu/drivers.h"
#include "cpu/steps/map/interpreter.h"
#include "cpu/steps/map/kernels.h"
#include "cpu/tile_buffer.h"
#include "cpu/tiling.h"
#include "plan/promotion.h"

namespace foothill::cpu {
namespace {

// The loop of an opcode, with the dtypes that it works on.
struct TypedKernel {
  const MapKernel* kernel;
  DType input;
  DType output;
};

TypedKernel KernelForStep(const Job& job, const Instruction& instruction) {
  const MapKernels& kernels = job.kernels.map;
  const Opcode opcode = instruction.opcode;
  const DType type = instruction.type();
  const DType first = job.step.inputs[0].dtype;
  const DType stored = job.step.outputs[0].dtype;
  if (type == DType::kBool) {
    constexpr DTypeSet kFused = {DType::kFloat, DType::kDouble, DType::kInt64};
    const auto is_alike = [&](const View& input) { return input.dtype == first; };
    const bool fuses = kFused.Contains(first) && std::ranges::all_of(job.step.inputs, is_alike);
    const DType input = fuses ? first : DType::kBool;
    return {kernels.find(opcode, input), input, DType::kBool};
  }
  // Whether a narrow dtype is computed in `type` and holds all the inputs, as any holds BOOL.
  const auto serves = [&](DType narrow) {
    return kArithmeticTypes.Contains(narrow) && ComputeTypeOf(narrow) == type &&
           std::ranges::all_of(job.step.inputs, [&](const View& input) {
             return input.dtype == narrow || input.dtype == DType::kBool;
           });
  };
  if (stored == DType::kBool && IsComparison(opcode)) {
    const DType narrow = first == DType::kBool ? DType::kUint8 : first;
    const DType input = serves(narrow) ? narrow : type;
    return {kernels.find_comparison(opcode, input), input, DType::kBool};
  }
  if (SizeOf(stored) < 4 && serves(stored)) {
    if (const MapKernel* kernel = kernels.find(opcode, stored)) return {kernel, stored, stored};
  }
  return {kernels.find(opcode, type), type, type};
}

// For long rows that the kernel takes where they lie.
template <int kOperands>
void RunOnRows(const Job& job, const Constant* constants, const MapKernel& kernel,
               const BasicIterationSpace<kOperands>& space) {
  constexpr int kUsed = std::min(kOperands, kMaxOpcodeInputs + 1);
  constexpr int64_t kUnit = 1024;  // threads meet at multiples of this many elements
  const int inputs = static_cast<int>(job.step.inputs.size());
  std::array<std::byte*, kUsed> bases{};
  for (int k = 0; k <= inputs; ++k) bases[k] = job.Address(k);
  const auto& columns = space[0];
  const auto& rows = space[1];
  const int64_t count = space.Count();
  const bool large = job.BypassesCache();
  job.threads.Split(
      DivideUp(count, kUnit), kGrain / kUnit, [&](int64_t begin, int64_t end, std::byte*) {
        MapBlock block;
        block.bypass_cache = large;
        for (int k = 0; k < inputs; ++k) block.inputs[k].repeats = columns.strides[k + 1] == 0;
        for (int64_t first = begin * kUnit, last = std::min(end * kUnit, count); first < last;) {
          auto offsets = space.Locate(first);
          const int64_t column = first % columns.size;
          int64_t rows_left = column > 0 ? 1 : rows.size - first / columns.size % rows.size;
          for (; rows_left > 0 && first < last; --rows_left, first += block.count) {
            block.count = std::min(columns.size - column, last - first);
            block.output = bases[0] + offsets[0];
            for (int k = 1; k < kUsed; ++k) block.inputs[k - 1].data = bases[k] + offsets[k];
            job.kernels.map.run(kernel, constants, block);
            for (int k = 0; k < kUsed; ++k) offsets[k] += rows.strides[k];
          }
        }
        if (large) job.kernels.fence();
      });
}

// Most small steps are one run that the kernel takes where it lies. Returns false for any other.
bool RunAtOnce(const Job& job, const TypedKernel& types, const Constant* constants) {
  const View& output = job.step.outputs[0];
  MapBlock block = {.count = 1, .inputs = {}, .output = job.launch.Address(output)};
  for (int axis = output.shape.rank - 1; axis >= 0; block.count *= output.shape[axis--]) {
    if (output.shape[axis] > 1 && output.strides[axis] != block.count) return false;
  }
  if (block.count > kGrain || output.dtype != types.output) return false;
  MapInput* next = block.inputs.data();
  for (const View& input : job.step.inputs) {
    int64_t differences = 0;
    int64_t strides = 0;
    for (int axis = 0; axis < output.shape.rank; ++axis) {
      differences |= input.strides[axis] ^ output.strides[axis];
      strides |= input.strides[axis];
    }
    if (input.dtype != types.input || (differences != 0 && strides != 0)) return false;
    *next++ = {job.launch.Address(input), differences != 0};
  }
  job.kernels.map.run(*types.kernel, constants, block);
  return true;
}

// Passes the operands of one thread's tiles through their buffers.
template <int kOperands>
class MapTiles {
 public:
  using Buffers = std::array<TileBuffer, kOperands>;
  using Tiles = std::array<Tile, kOperands>;

  MapTiles(const Job& job, const Buffers& buffers, Arena& arena, int64_t capacity)
      : kernels_(job.kernels.map),
        buffers_(buffers),
        output_bytes_(SizeOf(job.step.outputs[0].dtype)),
        output_count_(static_cast<int>(job.step.outputs.size())),
        operand_count_(job.OperandCount()) {
    for (int k = 0; k < operand_count_; ++k) buffers_[k].Attach(arena, capacity);
  }

  // Calls compute(inputs, outputs, count, bypass_cache) on packed elements.
  template <class Compute>
  void Apply(const Tiles& tiles, bool bypass_cache, Compute& compute) {
    for (int k = 0; k < output_count_; ++k) outputs_[k] = buffers_[k].Target(tiles[k]).data;
    for (int k = output_count_; k < operand_count_; ++k) {
      Tile tile = tiles[k];
      MapInput& input = inputs_[k - output_count_];
      input.repeats = tile.column_stride == 0 && (tile.rows == 1 || tile.row_stride == 0);
      if (input.repeats) tile.rows = tile.columns = 1;
      // A broadcast input has the same tile many times in a row, which is gathered once.
      Tile& last = last_[k];
      if (tile.data == last.data && tile.rows == last.rows && tile.columns == last.columns)
        continue;
      input.data = buffers_[k].Read(last = tile).data;
    }
    compute(inputs_.data(), outputs_.data(), tiles[0].Count(),
            bypass_cache && outputs_[0] == tiles[0].data);
    if (ArePairs(tiles[0], tiles[1])) return CommitPairs(tiles[0]);
    for (int k = 0; k < output_count_; ++k) buffers_[k].Commit(tiles[k]);
  }

 private:
  // Whether there are two outputs whose elements alternate, as the parts of complex numbers do.
  bool ArePairs(const Tile& first, const Tile& second) const {
    constexpr int64_t kShortRow = 8;
    return output_count_ == 2 && output_bytes_ >= 4 && first.columns >= kShortRow &&
           first.column_stride == 2 * output_bytes_ && second.data == first.data + output_bytes_ &&
           second.column_stride == first.column_stride && second.row_stride == first.row_stride &&
           buffers_[0].IsDirect(output_bytes_) && buffers_[1].IsDirect(output_bytes_);
  }

  void CommitPairs(const Tile& tile) const {
    for (int64_t row = 0; row < tile.rows; ++row) {
      const int64_t offset = row * tile.columns * output_bytes_;
      kernels_.interleave(outputs_[0] + offset, outputs_[1] + offset, output_bytes_,
                          tile.data + row * tile.row_stride, tile.columns);
    }
  }

  const MapKernels& kernels_;
  Buffers buffers_;
  int64_t output_bytes_;
  int output_count_;
  int operand_count_;
  std::array<MapInput, kOperands> inputs_;
  std::array<std::byte*, kOperands> outputs_{};
  Tiles last_;
};

// make(arena) gives a thread the function that MapTiles::Apply calls.
template <int kOperands, class Make>
void RunOnTiles(const Job& job, const Tiling<kOperands>& tiling,
                const typename MapTiles<kOperands>::Buffers& buffers, const Make& make) {
  const bool large = job.BypassesCache();
  job.threads.Split(
      tiling.Count(), tiling.Grain(), [&](int64_t begin, int64_t end, std::byte* scratch) {
        Arena arena(scratch);
        MapTiles<kOperands> own(job, buffers, arena, tiling.Capacity());
        auto compute = make(arena);
        tiling.ForEach(begin, end, [&](const auto& tiles) { own.Apply(tiles, large, compute); });
        if (large) job.kernels.fence();
      });
}

template <int kOperands>
void RunOpcode(const Job& job, const Instruction& instruction, const TypedKernel& types,
               const Constant* constants) {
  const MapKernel& kernel = *types.kernel;
  const auto space = BasicIterationSpace<kOperands>::MemoryOrder(job.step, 0);

  typename MapTiles<kOperands>::Buffers buffers;
  bool direct = true;
  for (int k = 0; k < job.OperandCount(); ++k) {
    DType dtype = OperandOf(job.step, k).dtype;
    // A kernel on truth values takes any byte but 0 for true.
    if (SizeOf(dtype) == 1 && instruction.type() == DType::kBool) dtype = DType::kBool;
    const int64_t stride = space[0].strides[k];
    buffers[k] = TileBuffer(job.kernels, dtype, k == 0 ? types.output : types.input, k == 0,
                            TileBuffer::Pitch::kPacked);
    direct = direct && buffers[k].IsDirect(stride != 0 ? stride : SizeOf(dtype));
  }
  constexpr int64_t kLongRow = 256;
  if (direct && (space.rank() <= 1 || space[0].size >= kLongRow))
    return RunOnRows(job, constants, kernel, space);
  RunOnTiles(job, Tiling(job, space, false), buffers, [&](Arena&) {
    return
        [&](const MapInput* inputs, std::byte* const* outputs, int64_t count, bool bypass_cache) {
          job.kernels.map.run(kernel, constants,
                              {count, {inputs[0], inputs[1], inputs[2]}, outputs[0], bypass_cache});
        };
  });
}

void RunProgram(const Job& job, const Bytecode& code) {
  // A tile has up to kGrain elements of 8 bytes, or half as many that are stored in 16 and
  // converted to 1.
  static_assert(kMaxProgramOperands * (kGrain / 2 * 17 + 2 * Arena::kOverhead) +
                    Interpreter::kMostBytes <=
                ThreadPool::kScratchBytes);
  const ProgramSpace space = ProgramSpace::MemoryOrder(job.step, 0);
  MapTiles<kMaxProgramOperands>::Buffers buffers;
  bool direct = true;
  for (int k = 0; k < job.OperandCount(); ++k) {
    const bool is_output = k < code.output_count;
    const DType type = is_output ? code.SourceOf(k).type() : code.InputType(k - code.output_count);
    buffers[k] = TileBuffer(job.kernels, OperandOf(job.step, k).dtype, type, is_output,
                            TileBuffer::Pitch::kPacked);
    const int64_t stride = space[0].strides[k];
    direct =
        direct && buffers[k].IsDirect(stride != 0 ? stride : SizeOf(OperandOf(job.step, k).dtype));
  }
  RunOnTiles(job, Tiling(job, space, direct), buffers, [&](Arena& arena) {
    return [interpreter = Interpreter(job.kernels, code, arena)](auto... arguments) mutable {
      interpreter.Run(arguments...);
    };
  });
}

}  // namespace

// Logic on single bytes is the one kernel that is several times faster than the rest.
int64_t Cost(const Step& step, const Map& map) {
  constexpr int kInstructionsPerUnit = 4;
  const int64_t count = step.outputs[0].shape.Count();
  if (!map.code.is_single)
    return std::min(count, INT64_MAX / Bytecode::kMaxInstructions) *
           DivideUp(map.code.size, kInstructionsPerUnit);
  const auto is_byte = [](const View& view) { return SizeOf(view.dtype) == 1; };
  const bool on_bytes =
      is_byte(step.outputs[0]) && std::all_of(step.inputs.begin(), step.inputs.end(), is_byte);
  return count / (on_bytes ? 6 : 1);
}

void Run(const Job& job, const Map& map) {
  if (!map.code.is_single) return RunProgram(job, map.code);
  const Instruction& instruction = map.code.last();
  const Constant* const constants = map.code.ConstantsOf(instruction);
  const TypedKernel types = KernelForStep(job, instruction);
  if (RunAtOnce(job, types, constants)) return;
  const auto run =
      job.OperandCount() <= kMaxOperands ? RunOpcode<kMaxOperands> : RunOpcode<kMaxProgramOperands>;
  run(job, instruction, types, constants);
}

}  // namespace foothill::cpu
