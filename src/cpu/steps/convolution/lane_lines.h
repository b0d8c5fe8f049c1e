#pragma once

#include <array>
#include <cstdint>

#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/convolution/phase.h"
#include "cpu/steps/matmul/staging.h"

namespace foothill::cpu::matmul {

// One thread's means to transpose lines of a depthwise convolution's input into FLOAT, with a lane
// for each group. It keeps the last few, which the next lines of the output need again.
class LaneLines {
 public:
  static constexpr int64_t kLanes = Filtering::kChannels;
  static constexpr int64_t kMaxSpan = 1024;  // of a piece of a line
  static constexpr int64_t kMaxTaps = 1024;

  // Whether filters of this shape, (G, O, I, ...), suit the drivers that use lanes.
  static bool Suit(const Shape& filters, const Convolution& kind);

  static float* Take(Arena& arena, int64_t positions) {
    return reinterpret_cast<float*>(arena.Take(positions * kPositionBytes));
  }
  static Rows RowsAt(float* data) { return {reinterpret_cast<std::byte*>(data), kPositionBytes}; }

  // The groups lie `group_stride` elements apart.
  LaneLines(const Kernels& kernels, DType dtype, int64_t group_stride, Arena& arena);

  // Before each new phase or set of groups.
  void Forget();

  // Calls body(output, count) on the pieces of `positions` whose inputs fit in a line.
  template <class Body>
  static void ForEachPiece(const Phase& phase, Range positions, const Body& body) {
    phase.ForEachLine(positions, [&](const Point& first, Range run) {
      ForEachBlock(run.count, (kMaxSpan - WindowOf(phase)) / phase.step[2] + 1, [&](Range piece) {
        body(Point{first[0], first[1], first[2] + piece.first}, piece.count);
      });
    });
  }

  // The inputs of a piece for the line of taps that begins with `tap`, at that of its first output.
  // Padding and the lanes beyond the last group hold zeros.
  const float* Read(const Phase& phase, const Point& output, int64_t count, const Point& tap,
                    int64_t groups);

 private:
  static constexpr int64_t kPositionBytes = kLanes * sizeof(float);
  static constexpr int64_t kKeptLines = 8;

  struct Line {
    Point first{};
    int64_t span = 0;
    float* data = nullptr;
  };

  static int64_t WindowOf(const Phase& phase);

  Reader reader_;
  int64_t group_stride_;  // in bytes
  std::array<Line, kKeptLines> lines_;
};

}  // namespace foothill::cpu::matmul
