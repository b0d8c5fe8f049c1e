// The operations of a Scan step, for the method of device/scan.h.

#include <cmath>
#include <cstdlib>

#include "cuda/device/scan.h"
#include "cuda/device/tensor.h"
#include "cuda/device/wide_sum.h"

namespace foothill::cuda {
namespace {

// Where an element's operands are.
struct Element {
  FOOTHILL_DEVICE double Real() const {
    return in_float ? input.Read<float>(offsets[2]) : input.Read<double>(offsets[2]);
  }
  FOOTHILL_DEVICE int64_t Integer() const { return input.Read<int64_t>(offsets[2]); }
  template <class T>
  FOOTHILL_DEVICE void Write(T value) const {
    output.Write(value, offsets[0]);
  }

  const Numbers& output;
  const Numbers& positions;
  const Numbers& input;
  Offsets offsets;
  int64_t position;
  bool in_float;
};

struct RealSums : WideSumming {
  FOOTHILL_DEVICE State Read(const Element& x) const { return WideSum::Of(x.Real()); }
  FOOTHILL_DEVICE void Write(const Element& x, const State& sum) const { x.Write(sum.Value()); }
};

// The exponent is kept apart, since the product of a chunk may leave the range of double although
// no running product does.
struct RealProducts {
  struct State {
    double fraction = 1;
    int64_t exponent = 0;
  };
  static FOOTHILL_DEVICE State Split(double x, int64_t exponent) {
    if (x == 0 || !(std::fabs(x) < HUGE_VAL)) return {x, 0};
    const int own = std::ilogb(x);
    return {std::ldexp(x, -own), exponent + own};
  }
  FOOTHILL_DEVICE State Join(const State& a, const State& b) const {
    return Split(a.fraction * b.fraction, a.exponent + b.exponent);
  }
  FOOTHILL_DEVICE State Read(const Element& x) const { return Split(x.Real(), 0); }
  FOOTHILL_DEVICE void Write(const Element& x, const State& product) const {
    constexpr int64_t kBeyondDouble = 4096;
    const int64_t exponent = Max(-kBeyondDouble, Min(product.exponent, kBeyondDouble));
    x.Write(std::ldexp(product.fraction, static_cast<int>(exponent)));
  }
};

template <bool kMultiplies>
struct Integers {
  struct State {
    uint64_t value = kMultiplies ? 1 : 0;
  };
  FOOTHILL_DEVICE State Join(State a, State b) const {
    return {kMultiplies ? a.value * b.value : a.value + b.value};
  }
  FOOTHILL_DEVICE State Read(const Element& x) const {
    return {static_cast<uint64_t>(x.Integer())};
  }
  FOOTHILL_DEVICE void Write(const Element& x, State total) const {
    x.Write(static_cast<int64_t>(total.value));
  }
};

template <class T>
struct Extremes {
  struct State {
    T value = 0;
    int64_t position = -1;
  };
  FOOTHILL_DEVICE State Join(const State& a, const State& b) const {
    if (a.position < 0) return b;
    const bool is_nan = b.value != b.value;  // NOLINT(misc-redundant-expression)
    return is_nan || (greatest ? b.value >= a.value : b.value <= a.value) ? b : a;
  }
  FOOTHILL_DEVICE State Read(const Element& x) const {
    if constexpr (std::is_integral_v<T>) {
      return {x.Integer(), x.position};
    } else {
      return {x.Real(), x.position};
    }
  }
  FOOTHILL_DEVICE void Write(const Element& x, const State& extreme) const {
    x.Write(extreme.value);
    x.positions.Write(extreme.position, x.offsets[1]);
  }

  bool greatest;
};

// The operands are given as their real parts.
struct ComplexProducts {
  struct State {
    double real = 1;
    double imaginary = 0;
  };
  FOOTHILL_DEVICE State Join(const State& a, const State& b) const {
    return {a.real * b.real - a.imaginary * b.imaginary,
            a.real * b.imaginary + a.imaginary * b.real};
  }
  FOOTHILL_DEVICE State Read(const Element& x) const {
    return {x.Real(), x.input.Read<double>(x.offsets[2] + x.input.size)};
  }
  FOOTHILL_DEVICE void Write(const Element& x, const State& product) const {
    if (x.position < first_kept) return;
    x.Write(product.real);
    x.output.Write(product.imaginary, x.offsets[0] + x.output.size);
  }

  int64_t first_kept;
};

Numbers RealParts(const Job& job, const View& view) {
  Numbers numbers(job, view);
  if (!kComplexTypes.Contains(view.dtype)) return numbers;
  numbers.dtype = view.dtype == DType::kComplex64 ? DType::kFloat : DType::kDouble;
  numbers.size /= 2;
  return numbers;
}

struct ScanOperands {
  FOOTHILL_DEVICE Element At(int64_t line, int64_t i) const {
    Offsets offsets = lines(line);
    FOOTHILL_UNROLL for (int k = 0; k < kMaxOperands; ++k) offsets[k] += i * along.strides[k];
    return {output, positions, input, offsets, i, in_float};
  }

  Numbers output;
  Numbers positions;
  Numbers input;
  Locator lines;
  Axis along;
  bool in_float;
};

template <class Op>
void RunScan(const Job& job, const Scan& scan, const Op& op) {
  const std::array views = {job.step.outputs[0], job.step.outputs.back(), job.step.inputs[0]};
  const Shape& shape = views[2].shape;
  const ScanOperands x = {RealParts(job, views[0]),
                          Numbers(job, views[1]),
                          RealParts(job, views[2]),
                          Locator(shape, ~(1U << scan.axis), views),
                          Locator(shape, 1U << scan.axis, views).axis(0),
                          scan.compute_type == DType::kFloat};
  const bool columns =
      x.lines.rank() > 0 && std::abs(x.lines.axis(0).strides[2]) < std::abs(x.along.strides[2]);
  ScanLines(
      job, op, {x.lines.count(), x.along.size, columns},
      FOOTHILL_KERNEL_LAMBDA(int64_t line, int64_t i) { return op.Read(x.At(line, i)); },
      FOOTHILL_KERNEL_LAMBDA(int64_t line, int64_t i, const typename Op::State& total) {
        op.Write(x.At(line, i), total);
      });
}

}  // namespace

void Run(const Job& job, const Scan& scan) {
  const bool of_integers = scan.compute_type == DType::kInt64;
  if (kComplexTypes.Contains(scan.compute_type)) {
    const int64_t length = job.step.inputs[0].shape[scan.axis];
    RunScan(job, scan, ComplexProducts{length - job.step.outputs[0].shape[scan.axis]});
  } else if (scan.op == ReduceOp::kSum) {
    of_integers ? RunScan(job, scan, Integers<false>()) : RunScan(job, scan, RealSums());
  } else if (scan.op == ReduceOp::kProduct) {
    of_integers ? RunScan(job, scan, Integers<true>()) : RunScan(job, scan, RealProducts());
  } else {
    const bool greatest = scan.op == ReduceOp::kMax;
    of_integers ? RunScan(job, scan, Extremes<int64_t>{greatest})
                : RunScan(job, scan, Extremes<double>{greatest});
  }
}

}  // namespace foothill::cuda
