// One thread writes the runs to a buffer, which it empties when it is full. Each run first gets a
// fixed number of elements, so that short ones need no branch on their length.

#include <algorithm>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"

namespace foothill::cpu {

void Run(const Job& job, const NumberRuns& /*runs*/) {
  using Use = RowMajorBuffer::Use;
  constexpr int64_t kHeld = RowMajorBuffer::kBlock / 2;
  constexpr int64_t kShortRun = 4;
  const View& input = job.step.inputs[0];
  const auto fail = [&](int64_t length) {
    job.result = {.argument = input.name,
                  .real = static_cast<double>(length),
                  .expected = "counts that are not negative, and add up to the repeated length"};
  };
  Arena arena(job.threads.scratch());
  RowMajorBuffer from(job, input, DType::kInt64, Use::kRead, arena, kHeld);
  const RowMajorBuffer to(job, job.step.outputs[0], DType::kInt64, Use::kWrite, arena, kHeld);
  auto* const numbers =
      reinterpret_cast<int64_t*>(arena.Take((kHeld + kShortRun) * sizeof(int64_t)));
  int64_t room = job.step.outputs[0].shape[0];
  int64_t written = 0;
  int64_t held = 0;
  int64_t length = 0;
  for (int64_t first = 0; first < input.shape[0]; first += kHeld) {
    const int64_t count = std::min(kHeld, input.shape[0] - first);
    const auto* const lengths = reinterpret_cast<const int64_t*>(from.Read({first, 1, count}).data);
    for (int64_t i = 0; i < count; ++i) {
      length = lengths[i];
      if (length < 0 || length > room) return fail(length);
      room -= length;
      int64_t rest = length;
      while (held + rest >= kHeld) {
        std::fill(numbers + held, numbers + kHeld, first + i);
        to.Write({written, 1, kHeld}, numbers);
        written += kHeld;
        rest -= kHeld - held;
        held = 0;
      }
      std::fill_n(numbers + held, kShortRun, first + i);
      if (rest > kShortRun) std::fill_n(numbers + held, rest, first + i);
      held += rest;
    }
  }
  if (room > 0) return fail(length);
  if (held > 0) to.Write({written, 1, held}, numbers);
}

}  // namespace foothill::cpu
