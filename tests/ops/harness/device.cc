#include "harness/device.h"

#include <algorithm>
#include <cfenv>
#include <optional>
#include <stdexcept>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace foothill::test {
namespace {

std::string RecentError() {
  const char* message = aclGetRecentErrMsg();
  return message == nullptr ? "no message" : message;
}

// Puts the thread in a floating-point mode for as long as it lives.
class ScopedFloatMode {
 public:
  explicit ScopedFloatMode(FloatMode mode) {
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
    entered_ = Current();
  }
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;
  ~ScopedFloatMode() { std::fesetenv(&saved_); }

  bool Intact() const { return Current() == entered_; }

 private:
  static unsigned Current() {
#ifdef __SSE__
    return _mm_getcsr() & ~_MM_EXCEPT_MASK;
#else
    return std::fegetround();
#endif
  }

  std::fenv_t saved_{};
  unsigned entered_ = 0;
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

uint64_t WorkspaceLimit(const Case& c) {
  if (c.op->rule == ShapeRule::kSelectAxis) return INT64_MAX;
  if (c.op->rule != ShapeRule::kSelectAll) return 0;
  return Count(c.views[0].shape) * SizeOf(c.views[0].dtype) / 8 + (1 << 20);
}

void MustSucceed(const Case& c, aclError status, const char* what) {
  if (status == ACL_SUCCESS) return;
  Fail(c, std::string(what) + " returned " + std::to_string(status) + ": " + RecentError());
}

}  // namespace

void Fail(const Case& c, const std::string& what) {
  throw std::runtime_error(what + "\nin " + Describe(c));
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

Arguments::Arguments(const Case& c, const std::vector<uint8_t*>& buffers) {
  for (const View& view : c.views) {
    uint8_t* data = buffers[view.buffer];
    int64_t offset = view.offset;
    // Clients differ: some add the offset to the address, and give an empty tensor no address.
    if ((c.seed & 1) != 0) {
      data = Count(view.shape) == 0 ? nullptr : data + offset * SizeOf(view.dtype);
      offset = 0;
    }
    owned_.push_back(aclCreateTensor(view.shape.data(), view.shape.size(), view.dtype,
                                     view.strides.data(), offset, view.format, view.shape.data(),
                                     view.shape.size(), data));
    if (owned_.back() == nullptr) Fail(c, RecentError());
  }
  call = {c.attributes, owned_, &workspace_size, &executor};
}

Arguments::~Arguments() {
  for (aclTensor* tensor : owned_) aclDestroyTensor(tensor);
}

aclrtStream SharedStream() {
  static const Stream stream;
  return stream.get();
}

void Launch(const Case& c, const std::vector<uint8_t*>& buffers) {
  const ScopedFloatMode mode(c.float_mode);
  // A new thread inherits the mode, so the stream and its threads must start under it too.
  std::optional<Stream> own_stream;
  aclrtStream stream =
      c.float_mode == FloatMode::kDefault ? SharedStream() : own_stream.emplace().get();

  std::optional<Arguments> arguments(std::in_place, c, buffers);
  MustSucceed(c, c.op->phase_one(arguments->call), "phase one");
  if (arguments->workspace_size > WorkspaceLimit(c)) {
    Fail(c, "the workspace has " + std::to_string(arguments->workspace_size) + " bytes");
  }
  const auto size = static_cast<int64_t>(arguments->workspace_size);
  const int64_t lead = kGuard + static_cast<int64_t>(c.seed >> 1 & 1);
  std::optional<DeviceBuffer> workspace;
  uint8_t* address = size == 0 ? nullptr : workspace.emplace(lead + size + kGuard).data() + lead;

  std::optional<DeviceBuffer> ballast;
  if (c.busy_stream) {
    ballast.emplace(8 << 20);
    Must(aclrtMemsetAsync(ballast->data(), ballast->size(), 0, ballast->size(), stream));
  }
  MustSucceed(c, c.op->phase_two(address, size, arguments->executor, stream), "phase two");
  arguments.reset();
  MustSucceed(c, aclrtSynchronizeStream(stream), "the wait");

  if (!mode.Intact()) Fail(c, "the caller's floating-point mode was changed");
  if (workspace && !(workspace->IsPoison(0, lead) && workspace->IsPoison(lead + size, kGuard))) {
    Fail(c, "a byte beside the workspace was written");
  }
}

}  // namespace foothill::test
