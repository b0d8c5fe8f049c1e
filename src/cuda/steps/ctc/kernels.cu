// A block takes a sample, and its threads share the states of one frame after another. Two rows of
// logarithms, in double, take turns. The backward variables are the forward ones of the reversed
// sample, so one recurrence serves both.

#include <cmath>

#include "cuda/device/check.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {
namespace {

struct Samples {
  FOOTHILL_DEVICE int64_t Frames(int64_t sample) const {
    return table[sample * Ctc::kTableColumns];
  }
  FOOTHILL_DEVICE int64_t Length(int64_t sample) const {
    return table[sample * Ctc::kTableColumns + 1];
  }
  FOOTHILL_DEVICE int64_t Label(int64_t sample, int64_t i) const {
    return labels[table[sample * Ctc::kTableColumns + 2] + i];
  }
  FOOTHILL_DEVICE int64_t ClassOf(int64_t sample, int64_t state) const {
    return state % 2 == 0 ? blank : Label(sample, state / 2);
  }

  const int64_t* labels;
  const int64_t* table;
  int64_t blank;
  int64_t count;
  // The most of any sample.
  int64_t frames;
  int64_t states;
};

struct RecurrenceArguments {
  Samples samples;
  Tensor<3> log_probs;
  Tensor<3> alphas;
  Tensor<1> losses;
  double* rows;  // two for each sample
  // For the gradient, and else null: the share of the paths through each state of each frame.
  double* shares;
};

// The logarithm of a sum of exponentials.
FOOTHILL_DEVICE double LogSum(double a, double b, double c) {
  double most = std::fmax(a, std::fmax(b, c));
  if (most == -HUGE_VAL) most = 0;
  return std::log(std::exp(a - most) + std::exp(b - most) + std::exp(c - most)) + most;
}

__global__ void __launch_bounds__(kBlockThreads)
    RunRecurrence(const __grid_constant__ RecurrenceArguments a, Guard guard) {
  if (guard.Stops()) return;
  const Samples& samples = a.samples;
  const bool reversed = a.shares != nullptr;
  for (int64_t sample = blockIdx.x; sample < samples.count; sample += gridDim.x) {
    const int64_t frames = samples.Frames(sample);
    const int64_t last = 2 * samples.Length(sample);
    const auto class_of = [&](int64_t s) {
      return samples.ClassOf(sample, reversed ? last - s : s);
    };
    const auto row = [&](int64_t turn) {
      return a.rows + (2 * sample + turn % 2) * samples.states;
    };
    // The variable of a state in a turn, before it emits.
    const auto merge = [&](int64_t turn, int64_t s) {
      if (turn == 0) return s <= 1 ? 0 : -HUGE_VAL;
      const double* const before = row(turn - 1);
      const bool skips = s >= 2 && class_of(s) != class_of(s - 2);
      return LogSum(before[s], s >= 1 ? before[s - 1] : -HUGE_VAL,
                    skips ? before[s - 2] : -HUGE_VAL);
    };
    for (int64_t turn = 0; turn < (reversed ? frames : samples.frames); ++turn) {
      const int64_t frame = reversed ? frames - 1 - turn : turn;
      for (int64_t s = threadIdx.x; s < (reversed ? last + 1 : samples.states); s += blockDim.x) {
        if (turn >= frames || s > last) {
          a.alphas.Set(-HUGE_VAL, sample, frame, s);
          continue;
        }
        const double merged = merge(turn, s);
        row(turn)[s] = merged + a.log_probs.Get<double>(frame, sample, class_of(s));
        if (reversed) {
          const auto alpha = a.alphas.Get<double>(sample, frame, last - s);
          a.shares[(sample * samples.frames + frame) * samples.states + last - s] =
              std::exp(merged + alpha + a.losses.Get<double>(sample));
        } else {
          a.alphas.Set(row(turn)[s], sample, frame, s);
        }
      }
      __syncthreads();
    }
    // A path ends in one of the last two states, and both lead to the last.
    if (!reversed && threadIdx.x == 0) a.losses.Set(-merge(frames, last), sample);
  }
}

Samples CheckSamples(const Job& job, int64_t blank, const View& alphas) {
  const std::vector<View>& in = job.step.inputs;
  const Samples samples = {reinterpret_cast<const int64_t*>(job.Address(in[1])),
                           reinterpret_cast<const int64_t*>(job.Address(in[2])),
                           blank,
                           alphas.shape[0],
                           alphas.shape[1],
                           alphas.shape[2]};
  const char* const name = in[1].name;
  const int64_t classes = in[0].shape[2];
  const int64_t longest = samples.states / 2;
  CheckEach(
      job, samples.count * longest, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        if (number % longest >= samples.Length(number / longest)) return ResultBlock();
        const int64_t label = samples.Label(number / longest, number % longest);
        return ResultBlock{label >= 0 && label < classes ? nullptr : name, label, classes};
      });
  return samples;
}

void StartRecurrence(const Job& job, const Samples& samples, const View& alphas, const View& losses,
                     double* shares) {
  const RecurrenceArguments a = {samples,
                                 {job, job.step.inputs[0]},
                                 {job, alphas},
                                 {job, losses},
                                 job.Take<double>(2 * samples.count * samples.states),
                                 shares};
  job.Start(RunRecurrence, a, samples.count,
            static_cast<int>(Min(DivideUp(samples.states, kWarp) * kWarp, kBlockThreads)));
}

}  // namespace

void Run(const Job& job, const Ctc& kind) {
  const View& alphas = job.step.outputs[0];
  StartRecurrence(job, CheckSamples(job, kind.blank, alphas), alphas, job.step.outputs[1], nullptr);
}

// Labels may repeat, so one thread subtracts all the shares of a frame.
void Run(const Job& job, const CtcBackward& kind) {
  const std::vector<View>& in = job.step.inputs;
  const Samples samples = CheckSamples(job, kind.blank, in[3]);
  auto* const shares = job.Take<double>(in[3].shape.Count());
  StartRecurrence(job, samples, in[3], in[4], shares);
  const Tensor<1> losses(job, in[4]), gradients(job, in[5]);
  const Tensor<3> out(job, job.step.outputs[0]);
  ForEach(
      job, samples.count * samples.frames, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t sample = number / samples.frames;
        const int64_t frame = number % samples.frames;
        if (frame >= samples.Frames(sample) || std::isinf(losses.Get<double>(sample))) return;
        const auto subtract = [&](int64_t label, double share) {
          const auto old = out.Get<double>(frame, sample, label);
          out.Set(old - share * gradients.Get<double>(sample), frame, sample, label);
        };
        const double* const own = shares + number * samples.states;
        double blanks = own[0];
        for (int64_t i = 0; i < samples.Length(sample); ++i) {
          subtract(samples.Label(sample, i), own[2 * i + 1]);
          blanks += own[2 * i + 2];
        }
        subtract(samples.blank, blanks);
      });
}

}  // namespace foothill::cuda
