#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels.h"
#include "cpu/port.h"
#include "cpu/team.h"
#include "plan/space.h"

namespace foothill::cpu {

// The elements that one selection is made from.
struct Line {
  std::byte* base;
  const Space& space;
  int operand;  // whose strides in the space apply
};

// Selects from a line of any length in about one pass, and in memory far smaller than the line.
//
// Two keys of a sample bracket the wanted place. One pass counts the keys below this band and keeps
// those inside, a few in a hundred, and the selection goes on among these. If the sample misleads,
// further passes each cut the range of possible values to a third, so the time stays linear.
template <class Key>
class Selector {
 public:
  using Pick = typename SelectKernels<Key>::Pick;

  struct Outcome {
    Pick pick;
    bool may_be_negative_zero;  // for a pick of zero, whose sign only its position tells
  };

  // The room for kept keys that a line of this length is all but certain to stay within.
  static int64_t KeptCapacity(int64_t length);

  // `port` reads the line's dtype as keys. `kept` has room for `capacity` keys and the kernels'
  // slack, and lies outside the first half of each thread's scratch.
  Selector(const SelectKernels<Key>& kernels, const Select& select, const Port& port,
           int element_bytes, Key* kept, int64_t capacity)
      : kernels_(kernels),
        select_(select),
        port_(port),
        element_bytes_(element_bytes),
        kept_(kept),
        capacity_(capacity) {}

  // Without a team, the calling thread works alone in `scratch`.
  Outcome Choose(const Line& line, const Team* team, std::byte* scratch) const;

  // The number of the picked element in the line.
  int64_t Find(const Line& line, Pick pick, std::byte* scratch) const;

 private:
  using Band = typename SelectKernels<Key>::Band;
  using Tally = typename SelectKernels<Key>::Tally;

  Band BandFromSample(const Line& line, std::byte* scratch) const;
  Tally Sift(const Line& line, const Band& band, const Team* team, std::byte* scratch) const;

  const SelectKernels<Key>& kernels_;
  const Select& select_;
  const Port& port_;
  int element_bytes_;
  Key* kept_;
  int64_t capacity_;
};

}  // namespace foothill::cpu
