#pragma once

#include <cfenv>
#include <cstdint>
#include <string>

#include "harness/element.h"

// The runtime, as the tests use it. The host never touches device memory directly.
namespace foothill::test {

// Fills all memory that holds no input. It makes a large value in every dtype, so that reading it
// by mistake changes a result.
inline constexpr uint8_t kPoison = 0x7B;
// Poisoned bytes on each side of what an operator may write. A multiple of any useful alignment.
inline constexpr int64_t kGuard = 256;

// These fail the running test by throwing, which keeps test macros out of loops.
void Require(bool holds, const char* what);
void Must(aclError status);

std::string RecentError();
bool HasWord(std::string text, const std::string& word);

class DeviceBuffer {
 public:
  // Starts out poisoned.
  explicit DeviceBuffer(int64_t size);
  explicit DeviceBuffer(const Bytes& contents);
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer();

  uint8_t* data() const { return data_; }
  int64_t size() const { return size_; }

  void Write(int64_t at, const void* from, int64_t bytes);
  // Fills [begin, end) with copies of its first `period` bytes.
  void Repeat(int64_t begin, int64_t end, int64_t period);
  void Read(int64_t at, void* to, int64_t bytes) const;
  bool IsPoison(int64_t at, int64_t bytes) const;

 private:
  uint8_t* data_ = nullptr;
  int64_t size_;
};

class Stream {
 public:
  Stream() { Must(aclrtCreateStream(&stream_)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { aclrtDestroyStream(stream_); }

  aclrtStream get() const { return stream_; }

 private:
  aclrtStream stream_ = nullptr;
};

// The stream that calls go to, unless they need their own.
aclrtStream SharedStream();

enum class FloatMode : uint8_t { kDefault, kUpward, kDownward, kTowardZero, kFlushAndTrap };

// Puts the calling thread in a floating-point mode for as long as it lives.
class ScopedFloatMode {
 public:
  explicit ScopedFloatMode(FloatMode mode);
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;
  ~ScopedFloatMode() { std::fesetenv(&saved_); }

  bool Intact() const;

 private:
  std::fenv_t saved_{};
  unsigned entered_ = 0;
};

}  // namespace foothill::test
