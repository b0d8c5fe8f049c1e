#include "long_fill.h"

#include <algorithm>
#include <string>

#include "harness/device.h"
#include "harness/verify.h"
#include "references.h"

namespace foothill::test {

void VerifyLongFill(const Case& c) {
  constexpr int64_t kChunk = 1 << 18;
  constexpr int64_t kEnd = 1000;
  const View& view = c.views[0];
  const int64_t count = Count(view.shape);
  const int64_t size = SizeOf(view.dtype);
  const int64_t start = kGuard + view.offset * size;
  const DeviceBuffer buffer(kGuard + view.Reach() + kGuard);
  Launch(c, {buffer.data() + kGuard});
  if (!buffer.IsPoison(0, start) || !buffer.IsPoison(buffer.size() - kGuard, kGuard)) {
    Fail(c, "a byte beside the output was written");
  }

  const int64_t step = count / 100000 | 1;
  int64_t sample = 0;
  Array chunk(view.dtype, kChunk);
  for (int64_t first = 0; first < count; first += kChunk) {
    const int64_t length = std::min(kChunk, count - first);
    buffer.Read(start + first * size, chunk.data(), length * size);
    const uint8_t* bytes = chunk.data();
    for (int64_t i = 0; i < length; ++i) {
      const int64_t index = first + i;
      // The highest byte of a proper value is far below that of the poison.
      const bool suspect = bytes[(i + 1) * size - 1] == kPoison;
      if (index == sample) {
        sample += step;
      } else if (!suspect && index >= kEnd && index < count - kEnd) {
        continue;
      }
      if (!Matches(chunk[i], Exponential({c.attributes, view.dtype, index, 0, 0}), view.dtype)) {
        Fail(c, "element " + std::to_string(index) + " is wrong");
      }
    }
  }
}

}  // namespace foothill::test
