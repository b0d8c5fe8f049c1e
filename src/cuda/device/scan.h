#pragma once

#include <cstdint>

#include "cuda/device/each.h"
#include "cuda/device/locator.h"

// Running totals along lines. A thread takes a chunk of a line, first to find the chunk's total and
// then, once those totals have been scanned in the same way, to give each element its own. No block
// waits for another, and the order of the operations depends on the shape alone.
//
// An Op has a type State, whose default value is neutral, and State Join(earlier, later).
// read(line, i) gives the State of one element, and write(line, i, total) takes the total up to it.
namespace foothill::cuda {

struct Chunking {
  // If the lines are `columns`, neighbouring threads serve different ones.
  Chunking(int64_t its_lines, int64_t its_length, bool its_columns = false)
      : lines(its_lines),
        length(its_length),
        size(its_columns && lines >= 16384 ? Max(length, 1) : 16),
        chunks(DivideUp(length, size)),
        columns(its_columns),
        divisor(Max(columns ? lines : chunks, 1)) {}

  struct Place {
    int64_t line;
    int64_t chunk;
    int64_t begin;
    int64_t end;
  };

  FOOTHILL_DEVICE Place Of(int64_t number) const {
    const int64_t outer = divisor.Divide(number);
    const int64_t chunk = columns ? outer : number - outer * chunks;
    return {columns ? number - outer * lines : outer, chunk, chunk * size,
            Min((chunk + 1) * size, length)};
  }

  int64_t lines;
  int64_t length;
  int64_t size;
  int64_t chunks;  // in a line
  bool columns;
  Divisor divisor;
};

// For each chunk, the total of its line up to the chunk's end.
template <class State>
struct ChunkTotals {
  FOOTHILL_DEVICE State operator()(int64_t line, int64_t i) const {
    return states[line * chunks + i];
  }
  FOOTHILL_DEVICE void operator()(int64_t line, int64_t i, const State& total) const {
    states[line * chunks + i] = total;
  }
  FOOTHILL_DEVICE State OfLine(int64_t line) const { return (*this)(line, chunks - 1); }

  State* states = nullptr;
  int64_t chunks = 1;
};

// `totals` is not read if a line is one chunk.
template <class Op, class Read, class Write>
void ScanChunks(const Job& job, const Op& op, const Chunking& chunking,
                const ChunkTotals<typename Op::State>& totals, const Read& read,
                const Write& write) {
  ForEach(
      job, chunking.lines * chunking.chunks, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const Chunking::Place at = chunking.Of(number);
        typename Op::State total = {};
        if (at.chunk > 0) total = totals(at.line, at.chunk - 1);
        for (int64_t i = at.begin; i < at.end; ++i) {
          total = op.Join(total, read(at.line, i));
          write(at.line, i, total);
        }
      });
}

template <class Op, class Read, class Write>
void ScanLines(const Job& job, const Op& op, const Chunking& chunking, const Read& read,
               const Write& write);

template <class Op, class Read>
ChunkTotals<typename Op::State> TotalChunks(const Job& job, const Op& op, const Chunking& chunking,
                                            const Read& read) {
  using State = typename Op::State;
  const ChunkTotals<State> totals = {job.Take<State>(chunking.lines * chunking.chunks),
                                     chunking.chunks};
  ForEach(
      job, chunking.lines * chunking.chunks, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const Chunking::Place at = chunking.Of(number);
        State total = {};
        for (int64_t i = at.begin; i < at.end; ++i) total = op.Join(total, read(at.line, i));
        totals(at.line, at.chunk, total);
      });
  if (chunking.chunks > 1) ScanLines(job, op, {chunking.lines, chunking.chunks}, totals, totals);
  return totals;
}

template <class Op, class Read, class Write>
void ScanLines(const Job& job, const Op& op, const Chunking& chunking, const Read& read,
               const Write& write) {
  ChunkTotals<typename Op::State> totals;
  if (chunking.chunks > 1) totals = TotalChunks(job, op, chunking, read);
  ScanChunks(job, op, chunking, totals, read, write);
}

// Sums of counts, which stop at the greatest INT64.
struct Counting {
  using State = int64_t;
  FOOTHILL_DEVICE State Join(State a, State b) const {
    return a > INT64_MAX - b ? INT64_MAX : a + b;
  }
};

}  // namespace foothill::cuda
