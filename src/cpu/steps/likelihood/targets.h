#pragma once

#include <algorithm>
#include <cstdint>

#include "cpu/first_failure.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/gather/kernels.h"

namespace foothill::cpu {

// Whether all the targets of a loss are in range. If not, the first that is not fails the launch.
inline bool CheckTargets(const Job& job, const View& targets, const IndexRange& range) {
  const auto search = [&](int64_t at, int64_t end, std::byte* scratch) -> ResultBlock {
    Arena arena(scratch);
    RowMajorBuffer buffer(job, targets, DType::kInt64, RowMajorBuffer::Use::kRead, arena);
    for (; at < end; at += RowMajorBuffer::kBlock) {
      const int64_t count = std::min(RowMajorBuffer::kBlock, end - at);
      const auto* values = reinterpret_cast<const int64_t*>(buffer.Read({at, 1, count}).data);
      const int64_t bad = job.kernels.gather.find_outside(values, count, range);
      if (bad < count) return {targets.name, values[bad], range.length, range.least};
    }
    return {};
  };
  const ResultBlock result = FindFirstFailure(job.threads, targets.shape.Count(), kGrain, search);
  if (result.failed()) job.result = result;
  return !result.failed();
}

}  // namespace foothill::cpu
