#include "cpu/tuning.h"

namespace foothill::cpu {
namespace {

Tuning TuningOfProcessor() noexcept {
#ifdef __x86_64__
  __builtin_cpu_init();
  // From 512 bytes on, the requests overtake Zen's own prefetcher, which keeps more lines in
  // flight.
  if (__builtin_cpu_is("amd")) return {128, true, 2};
  // A core of these Xeons has so few non-temporal stores in flight that plain ones are faster.
  if (__builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake"))
    return {2048, false, 4};
#endif
  return {2048, true, 4};
}

}  // namespace

const Tuning kTuning = TuningOfProcessor();

}  // namespace foothill::cpu
