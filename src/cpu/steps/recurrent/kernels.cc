// The elementwise part of a time step, in one pass over the gates.

#include "cpu/steps/recurrent/kernels.h"

#include "cpu/simd/access.h"
#include "math/activations.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace cells {
namespace {

using recurrent::Moment;

// The same few elements of each slot in a row.
template <class T>
struct Slots {
  using V = Pack<T, 1>;

  HWY_INLINE V operator[](int slot) const {
    return LoadPack<1>(first + slot * size, count, hn::Zero(Tag<T>()));
  }
  HWY_INLINE V Set(int slot, V value) const {
    StorePack(value, first + slot * size, count, false);
    return value;
  }

  T* first;
  int64_t size;
  int64_t count;
};

template <Opcode kOpcode, class V>
HWY_INLINE V Activate(V x) {
  return math::Functor<kOpcode>().template Apply<math::Precision::kFull>(x);
}

struct Lstm {
  template <class T>
  static HWY_INLINE void Apply(Slots<T> record, Slots<T> terms, Slots<T> /*unused*/) {
    const auto i = record.Set(0, Activate<Opcode::kSigmoid>(record[0] + terms[0]));
    const auto f = record.Set(1, Activate<Opcode::kSigmoid>(record[1] + terms[1]));
    const auto g = record.Set(2, Activate<Opcode::kTanh>(record[2] + terms[2]));
    const auto o = record.Set(3, Activate<Opcode::kSigmoid>(record[3] + terms[3]));
    const auto c = record.Set(5, MulAdd(f, record[5], i * g));
    record.Set(6, o * record.Set(4, Activate<Opcode::kTanh>(c)));
  }
};

struct Gru {
  template <class T>
  static HWY_INLINE void Apply(Slots<T> record, Slots<T> terms, Slots<T> /*unused*/) {
    const auto r = record.Set(0, Activate<Opcode::kSigmoid>(record[0] + terms[0]));
    const auto z = record.Set(1, Activate<Opcode::kSigmoid>(record[1] + terms[1]));
    const auto n = record.Set(3, Activate<Opcode::kTanh>(MulAdd(r, record[2], terms[2])));
    record.Set(4, MulAdd(z, record[4] - n, n));
  }
};

struct LstmGradients {
  template <class T, class V = Pack<T, 1>>
  static HWY_INLINE void Apply(Slots<T> record, Slots<T> terms, Slots<T> /*unused*/) {
    const V one = T{1};
    const V i = record[0], f = record[1], g = record[2], o = record[3], squashed = record[4];
    const V of_h = record[recurrent::kGradHidden] + record[recurrent::kGradResult];
    const V of_c = record[recurrent::kGradCell] + of_h * o * (one - squashed * squashed);
    terms.Set(0, of_c * g * i * (one - i));
    terms.Set(1, of_c * record[recurrent::kPrevious] * f * (one - f));
    terms.Set(2, of_c * i * (one - g * g));
    terms.Set(3, of_h * squashed * o * (one - o));
    record.Set(recurrent::kGradHidden, T{0});
    record.Set(recurrent::kGradCell, of_c * f);
  }
};

struct GruGradients {
  template <class T, class V = Pack<T, 1>>
  static HWY_INLINE void Apply(Slots<T> record, Slots<T> terms, Slots<T> state_terms) {
    const V one = T{1};
    const V r = record[0], z = record[1], n = record[3];
    const V of_h = record[recurrent::kGradHidden] + record[recurrent::kGradResult];
    const V of_n = terms.Set(2, of_h * (one - z) * (one - n * n));
    state_terms.Set(0, terms.Set(0, of_n * record[2] * r * (one - r)));
    state_terms.Set(1, terms.Set(1, of_h * (record[recurrent::kPrevious] - n) * z * (one - z)));
    state_terms.Set(2, of_n * r);
    record.Set(recurrent::kGradHidden, of_h * z);
  }
};

template <class Formula, class T>
void RunCell(const Moment& given) {
  const Moment moment = given;
  ForEachStep<kLanes<T>>(moment.size, [&](int64_t first, int64_t count) FOOTHILL_INLINE {
    const auto slots = [&](std::byte* row) FOOTHILL_INLINE {
      return Slots<T>{reinterpret_cast<T*>(row) + first, moment.size, count};
    };
    Formula::Apply(slots(moment.record), slots(moment.terms), slots(moment.state_terms));
  });
}

template <class ForLstm, class ForGru>
recurrent::Kernel FindCell(RecurrentCell cell, DType dtype) {
  if (cell == RecurrentCell::kLstm) {
    return dtype == DType::kDouble ? RunCell<ForLstm, double> : RunCell<ForLstm, float>;
  }
  return dtype == DType::kDouble ? RunCell<ForGru, double> : RunCell<ForGru, float>;
}

}  // namespace
}  // namespace cells

extern constinit const RecurrentKernels kRecurrent = {
    .forward = cells::FindCell<cells::Lstm, cells::Gru>,
    .backward = cells::FindCell<cells::LstmGradients, cells::GruGradients>,
};

}  // namespace foothill::cpu::FOOTHILL_ISA
