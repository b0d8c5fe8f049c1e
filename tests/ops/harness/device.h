#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/case.h"
#include "harness/element.h"
#include "harness/operator.h"

// Device memory and the two phases of a call. The host never touches device memory directly.
namespace foothill::test {

// Fills all memory that holds no input. It makes a large value in every dtype, so that reading it
// by mistake changes a result.
inline constexpr uint8_t kPoison = 0x7B;
// Poisoned bytes on each side of what an operator may write. A multiple of any useful alignment.
inline constexpr int64_t kGuard = 256;

// Fails the running test by throwing, which keeps test macros out of loops.
[[noreturn]] void Fail(const Case& c, const std::string& what);
// Throws unless a call to the runtime succeeded.
void Must(aclError status);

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

// The descriptors of a case, and the places for the results of phase one.
class Arguments {
 public:
  // `buffers` holds the device address of each buffer that a view names.
  Arguments(const Case& c, const std::vector<uint8_t*>& buffers);
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments();

  Call call;
  uint64_t workspace_size = UINT64_MAX;
  aclOpExecutor* executor = nullptr;

 private:
  std::vector<aclTensor*> owned_;
};

// The stream that calls go to, unless they need their own.
aclrtStream SharedStream();

// Runs both phases and waits. Checks the size of the workspace and that nothing beside it is
// written. The descriptors are destroyed before the wait.
void Launch(const Case& c, const std::vector<uint8_t*>& buffers);

}  // namespace foothill::test
