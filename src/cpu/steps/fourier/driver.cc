// The threads share the frames of all the signals.

#include "cpu/drivers.h"
#include "cpu/eigen/spectra.h"
#include "plan/complex.h"

namespace foothill::cpu {

int64_t Cost(const Step& step, const Fourier& /*kind*/) {
  return std::min(step.inputs[0].shape.Count(), int64_t{1} << 60) * 4;
}

void Run(const Job& job, const Fourier& /*kind*/) {
  const View& input = job.step.inputs[0];
  const View& out = job.step.outputs[0];
  const int64_t in_each_signal = input.shape[1];
  const auto address = [&](const View& view, int64_t frame) {
    const int64_t offset =
        frame / in_each_signal * view.strides[0] + frame % in_each_signal * view.strides[1];
    return job.launch.Address(view) + offset * SizeOf(view.dtype);
  };
  const eigen::Frames frames = {.length = input.shape[2],
                                .is_complex = IsComplex(input),
                                .sample_stride = input.strides[2] * SizeOf(input.dtype),
                                .window = job.launch.Address(job.step.inputs[1]),
                                .bins = out.shape[2],
                                .bin_stride = out.strides[2] * SizeOf(out.dtype),
                                .part_stride = out.strides[3] * SizeOf(out.dtype),
                                .locate = [&](int64_t frame) -> eigen::Frames::Place {
                                  return {address(input, frame), address(out, frame)};
                                }};
  const auto transform =
      out.dtype == DType::kDouble ? eigen::TransformFrames<double> : eigen::TransformFrames<float>;
  // Each thread computes its own tables, which takes as long as some frames do.
  const int64_t grain = std::max<int64_t>(16, kGrain / frames.length);
  job.threads.Split(
      input.shape[0] * in_each_signal, grain,
      [&](int64_t begin, int64_t end, std::byte* /*scratch*/) { transform(frames, begin, end); });
}

}  // namespace foothill::cpu
