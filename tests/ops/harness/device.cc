#include "harness/device.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace foothill::test {
namespace {

unsigned CurrentFloatMode() {
#ifdef __SSE__
  return _mm_getcsr() & ~_MM_EXCEPT_MASK;
#else
  return std::fegetround();
#endif
}

}  // namespace

std::string RecentError() {
  const char* message = aclGetRecentErrMsg();
  return message == nullptr ? "no message" : message;
}

bool HasWord(std::string text, const std::string& word) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  return (' ' + text + ' ').find(' ' + word + ' ') != std::string::npos;
}

void Require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("expected that ") + what);
}

void Must(aclError status) {
  if (status != ACL_SUCCESS) throw std::runtime_error(RecentError());
}

DeviceBuffer::DeviceBuffer(int64_t size) : size_(size) {
  Must(aclrtMalloc(reinterpret_cast<void**>(&data_), size, ACL_MEM_MALLOC_HUGE_FIRST));
  Must(aclrtMemset(data_, size, kPoison, size));
}

DeviceBuffer::DeviceBuffer(const Bytes& contents) : size_(std::ssize(contents)) {
  Must(aclrtMalloc(reinterpret_cast<void**>(&data_), size_, ACL_MEM_MALLOC_HUGE_FIRST));
  Write(0, contents.data(), size_);
}

DeviceBuffer::~DeviceBuffer() { aclrtFree(data_); }

void DeviceBuffer::Write(int64_t at, const void* from, int64_t bytes) {
  Must(aclrtMemcpy(data_ + at, size_ - at, from, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
}

void DeviceBuffer::Repeat(int64_t begin, int64_t end, int64_t period) {
  for (int64_t done = period; begin + done < end; done *= 2) {
    const int64_t bytes = std::min(done, end - begin - done);
    Must(aclrtMemcpy(data_ + begin + done, bytes, data_ + begin, bytes,
                     ACL_MEMCPY_DEVICE_TO_DEVICE));
  }
}

void DeviceBuffer::Read(int64_t at, void* to, int64_t bytes) const {
  Must(aclrtMemcpy(to, bytes, data_ + at, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
}

bool DeviceBuffer::IsPoison(int64_t at, int64_t bytes) const {
  Bytes found(bytes);
  Read(at, found.data(), bytes);
  return found == Bytes(bytes, kPoison);
}

aclrtStream SharedStream() {
  static const Stream stream;
  return stream.get();
}

ScopedFloatMode::ScopedFloatMode(FloatMode mode) {
  std::fegetenv(&saved_);
  if (mode == FloatMode::kUpward) std::fesetround(FE_UPWARD);
  if (mode == FloatMode::kDownward) std::fesetround(FE_DOWNWARD);
  if (mode == FloatMode::kTowardZero) std::fesetround(FE_TOWARDZERO);
#ifdef __SSE__
  constexpr unsigned kFlushResultsAndInputs = 0x8040;
  constexpr unsigned kTraps = _MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW;
  if (mode == FloatMode::kFlushAndTrap) {
    _mm_setcsr((_mm_getcsr() | kFlushResultsAndInputs) & ~kTraps);
  }
#endif
  entered_ = CurrentFloatMode();
}

bool ScopedFloatMode::Intact() const { return CurrentFloatMode() == entered_; }

}  // namespace foothill::test
