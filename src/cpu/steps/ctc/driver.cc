// Each sample belongs to one thread, which keeps the logarithms of one frame's variables. The
// backward variables are the forward ones of the reversed sample, so one recurrence serves both.

#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/drivers.h"
#include "cpu/steps/ctc/kernels.h"

namespace foothill::cpu {
namespace {

// A state takes about as long as this many elements of a Logit.
constexpr int64_t kStateCost = 4;

// A row of the step's table.
struct CtcSample {
  CtcSample(const Job& job, int64_t number) {
    const auto integers = [&](int input) {
      return reinterpret_cast<const int64_t*>(job.launch.Address(job.step.inputs[input]));
    };
    const int64_t* const row = integers(2) + number * Ctc::kTableColumns;
    frames = row[0];
    length = row[1];
    labels = length == 0 ? nullptr : integers(1) + row[2];
  }

  int64_t frames;
  int64_t length;
  const int64_t* labels;
};

// The elements of an operand, by their coordinates.
template <class T>
class CtcOperand {
 public:
  CtcOperand(const Job& job, const View& view)
      : data_(reinterpret_cast<T*>(job.launch.Address(view))),
        strides_{view.strides[0], view.strides[1], view.strides[2]} {}

  T& operator()(int64_t i, int64_t j = 0, int64_t k = 0) const {
    return data_[i * strides_[0] + j * strides_[1] + k * strides_[2]];
  }

 private:
  T* data_;
  int64_t strides_[3];
};

// A sample has four rows in the step's scratch. Each has room for two states before the first.
int64_t StateRowBytes(const View& alphas) {
  constexpr int64_t kPadding = StateKernels<double>::kPadding;
  return (RoundUp(alphas.shape[2], kPadding) + kPadding) * int64_t{sizeof(double)};
}

int64_t StateScratchBytes(const View& alphas) {
  return 4 * alphas.shape[0] * StateRowBytes(alphas);
}

// Goes through the frames of one sample.
template <class T>
class StateRecurrence {
 public:
  static constexpr T kImpossible = -std::numeric_limits<T>::infinity();

  StateRecurrence(const Job& job, const StateKernels<T>& kernels, const View& alphas,
                  int64_t number, int64_t blank, bool reversed)
      : kernels_(kernels), log_probs_(job, job.step.inputs[0]), number_(number) {
    constexpr int64_t kPadding = StateKernels<T>::kPadding;
    const CtcSample sample(job, number);
    const int64_t pitch = StateRowBytes(alphas);
    std::byte* const rows = job.Scratch() + 4 * number * pitch;
    frames_ = sample.frames;
    states_ = 2 * sample.length + 1;
    classes_ = reinterpret_cast<int64_t*>(rows);
    skips_ = reinterpret_cast<T*>(rows + pitch);
    merged_ = reinterpret_cast<T*>(rows + 2 * pitch);
    current_ = reinterpret_cast<T*>(rows + 3 * pitch) + kPadding;
    std::fill_n(skips_, RoundUp(states_, kPadding), T{0});
    std::fill_n(current_ - 2, RoundUp(states_, kPadding) + 2, kImpossible);
    current_[0] = 0;
    for (int64_t s = 0; s < states_; ++s) {
      classes_[s] = s % 2 == 0 ? blank : sample.labels[(reversed ? states_ - 1 - s : s) / 2];
      if (s >= 2 && classes_[s] != classes_[s - 2]) skips_[s] = 1;
    }
  }

  int64_t frames() const { return frames_; }
  int64_t states() const { return states_; }
  int64_t ClassOf(int64_t state) const { return classes_[state]; }

  // The variables of the next frame, before it emits. They may be overwritten after Emit.
  T* Merge() {
    kernels_.merge(current_, skips_, merged_, states_);
    return merged_;
  }

  // The same after it has.
  const T* Emit(int64_t frame) {
    for (int64_t s = 0; s < states_; ++s) {
      current_[s] = merged_[s] + log_probs_(frame, number_, classes_[s]);
    }
    return current_;
  }

 private:
  const StateKernels<T>& kernels_;
  CtcOperand<const T> log_probs_;
  int64_t number_;
  int64_t frames_;
  int64_t states_;
  int64_t* classes_;
  T* skips_;
  T* merged_;
  T* current_;
};

template <class T>
void RunCtcSample(const Job& job, const StateKernels<T>& kernels, const Ctc& kind, int64_t n) {
  const View& view = job.step.outputs[0];
  const CtcOperand<T> alphas(job, view), losses(job, job.step.outputs[1]);
  StateRecurrence<T> recurrence(job, kernels, view, n, kind.blank, false);
  const int64_t states = recurrence.states();
  for (int64_t frame = 0; frame < view.shape[1]; ++frame) {
    int64_t s = 0;
    if (frame < recurrence.frames()) {
      recurrence.Merge();
      for (const T* alpha = recurrence.Emit(frame); s < states; ++s) alphas(n, frame, s) = alpha[s];
    }
    for (; s < view.shape[2]; ++s) alphas(n, frame, s) = StateRecurrence<T>::kImpossible;
  }
  // A path ends in one of the last two states, and both lead to the last.
  losses(n) = -recurrence.Merge()[states - 1];
}

template <class T>
void RunCtcSample(const Job& job, const StateKernels<T>& kernels, const CtcBackward& kind,
                  int64_t n) {
  const std::vector<View>& inputs = job.step.inputs;
  const CtcOperand<const T> alphas(job, inputs[3]);
  const CtcOperand<T> out(job, job.step.outputs[0]);
  const T loss = CtcOperand<const T>(job, inputs[4])(n);
  const T gradient = CtcOperand<const T>(job, inputs[5])(n);
  if (std::isinf(loss)) return;
  StateRecurrence<T> recurrence(job, kernels, inputs[3], n, kind.blank, true);
  const int64_t last = recurrence.states() - 1;
  for (int64_t frame = recurrence.frames() - 1; frame >= 0; --frame) {
    T* const shares = recurrence.Merge();
    recurrence.Emit(frame);
    for (int64_t s = 0; s <= last; ++s) shares[s] = shares[s] + alphas(n, frame, last - s) + loss;
    kernels.exponentiate(shares, last + 1);
    T blanks = shares[last];
    for (int64_t s = 1; s < last; s += 2) {
      blanks += shares[s - 1];
      out(frame, n, recurrence.ClassOf(s)) -= shares[s] * gradient;
    }
    out(frame, n, kind.blank) -= blanks * gradient;
  }
}

template <class Kind>
void RunCtcSamples(const Job& job, const Kind& kind, const View& alphas) {
  const int64_t classes = job.step.inputs[0].shape[2];
  for (int64_t n = 0; n < alphas.shape[0]; ++n) {
    const CtcSample sample(job, n);
    for (int64_t i = 0; i < sample.length; ++i) {
      if (sample.labels[i] >= 0 && sample.labels[i] < classes) continue;
      job.result = {job.step.inputs[1].name, sample.labels[i], classes};
      return;
    }
  }
  const CtcKernels& kernels = job.kernels.ctc;
  const int64_t grain = DivideUp(kGrain / kStateCost, alphas.shape[1] * alphas.shape[2]);
  job.threads.Split(alphas.shape[0], grain, [&](int64_t begin, int64_t end, std::byte*) {
    for (int64_t n = begin; n < end; ++n) {
      alphas.dtype == DType::kDouble ? RunCtcSample(job, kernels.doubles, kind, n)
                                     : RunCtcSample(job, kernels.floats, kind, n);
    }
  });
}

int64_t CostOfStates(const View& alphas) {
  return std::min(alphas.shape.Count(), INT64_MAX / kStateCost) * kStateCost;
}

}  // namespace

void Run(const Job& job, const Ctc& kind) { RunCtcSamples(job, kind, job.step.outputs[0]); }
void Run(const Job& job, const CtcBackward& kind) { RunCtcSamples(job, kind, job.step.inputs[3]); }

int64_t ScratchBytes(const Step& step, const Ctc& /*kind*/) {
  return StateScratchBytes(step.outputs[0]);
}
int64_t ScratchBytes(const Step& step, const CtcBackward& /*kind*/) {
  return StateScratchBytes(step.inputs[3]);
}

int64_t Cost(const Step& step, const Ctc& /*kind*/) { return CostOfStates(step.outputs[0]); }
int64_t Cost(const Step& step, const CtcBackward& /*kind*/) { return CostOfStates(step.inputs[3]); }

}  // namespace foothill::cpu
