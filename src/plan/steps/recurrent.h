#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

enum class RecurrentCell : uint8_t { kLstm, kGru };

constexpr int GateCount(RecurrentCell cell) { return cell == RecurrentCell::kLstm ? 4 : 3; }

// What a time step saves for the gradients, with H elements of each for a sequence.
//   LSTM: the input, forget, cell and output gates, tanh(c), c and h
//   GRU:  the reset and update gates, the state's term in the new gate, the new gate and h
constexpr int SavedCount(RecurrentCell cell) { return cell == RecurrentCell::kLstm ? 7 : 5; }

// One layer of a recurrent network in one direction: T time steps of B sequences, with G gates of
// H elements. Operands that are "computed" have dense rows and one dtype, which is FLOAT or DOUBLE.
// Sequence b takes part in step t if b < sizes[t]. In other steps it keeps its state and gives 0,
// and it saves 0 for all but the state. A size outside 0..B fails the launch.
struct Recurrent {
  static constexpr Traits kTraits = {.in_place = false};

  enum Input : uint8_t {
    kTerms,    // (T, B, G H), computed: the input's terms in the gates
    kWeights,  // (H, G H), for the state
    kSizes,    // (T), INT64, or absent
    kBias,     // (G H), or absent: a further term beside that of the state
    kHidden,   // (B, H)
    kCell,     // (B, H), absent for a GRU
    kInputs
  };
  // (T, B, H), the final states, and then none or all of the saved tensors (T, B, H).
  enum Output : uint8_t { kResult, kLastHidden, kLastCell, kFirstSaved };

  RecurrentCell cell = RecurrentCell::kLstm;
};

inline bool Fits(const Operands& x, const Recurrent& kind) {
  if (!x.Count(kind.kInputs, kind.kFirstSaved) &&
      !x.Count(kind.kInputs, kind.kFirstSaved + SavedCount(kind.cell))) {
    return false;
  }
  const Shape& result = x.out[kind.kResult].shape;
  const int64_t width = GateCount(kind.cell) * result[2];
  return x.in[kind.kTerms].shape == Shape::Of({result[0], result[1], width}) &&
         x.in[kind.kWeights].shape == Shape::Of({result[2], width}) &&
         x.in[kind.kHidden].shape == result.Without(0);
}

// The gradients of a Recurrent step. An absent gradient among the inputs counts as zeros.
struct RecurrentBackward {
  static constexpr Traits kTraits = {.in_place = false};

  enum Input : uint8_t {
    kGradResult,  // (T, B, H)
    kWeights,     // (G H, H)
    kSizes,
    kGradLastHidden,
    kGradLastCell,
    kInitial,     // (B, H): c for an LSTM, and h for a GRU
    kFirstSaved,  // what the step saved, up to that same state
  };
  enum Output : uint8_t {
    kGradTerms,       // (T, B, G H), computed
    kGradStateTerms,  // the same for the state's terms; absent for an LSTM, where they are equal
    kGradHidden,
    kGradCell,
    kOutputs
  };

  // How many of the saved tensors it takes.
  constexpr int saved() const { return cell == RecurrentCell::kLstm ? 6 : 5; }

  RecurrentCell cell = RecurrentCell::kLstm;
};

inline bool Fits(const Operands& x, const RecurrentBackward& kind) {
  if (!x.Count(kind.kFirstSaved + kind.saved(), kind.kOutputs)) return false;
  const Shape& saved = x.in.back().shape;
  const int64_t width = GateCount(kind.cell) * saved[2];
  return x.out[kind.kGradTerms].shape == Shape::Of({saved[0], saved[1], width}) &&
         x.in[kind.kWeights].shape == Shape::Of({width, saved[2]}) &&
         x.in[kind.kInitial].shape == saved.Without(0);
}

}  // namespace foothill
