#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

#define EXPECT_OK(call) EXPECT_TRUE(::foothill::test::Succeeded(call))
#define ASSERT_OK(call) ASSERT_TRUE(::foothill::test::Succeeded(call))

// The call returns `code`, and its message starts with the call's name and holds each further text.
#define EXPECT_REFUSED(call, code, ...) \
  EXPECT_TRUE(::foothill::test::Refused(#call, (call), code, {__VA_ARGS__}))

// The same for a call that returns null.
#define EXPECT_NULL(call, ...) \
  EXPECT_TRUE((call) == nullptr && ::foothill::test::Explained(#call, {__VA_ARGS__})) << #call

// The checker has found these kinds of mistake, so often, since it was last asked.
#define EXPECT_DRAWN(...) EXPECT_EQ(TakeReports(), (Reports{__VA_ARGS__}))

namespace foothill::test {

using Bytes = std::vector<uint8_t>;
using Floats = std::vector<float>;
using Texts = std::initializer_list<std::string_view>;

// Work of this many bytes goes to the worker thread, and is split if it has a team.
inline constexpr size_t kLarge = size_t{4} << 20;

testing::AssertionResult Succeeded(aclError code);
testing::AssertionResult Explained(std::string_view call, Texts texts);
testing::AssertionResult Refused(std::string_view call, aclError code, aclError expected,
                                 Texts texts);

bool IsIdle(aclrtStream stream);
bool IsComplete(aclrtEvent event);
size_t FreeBytes();
void Finish(aclrtStream stream);
// Waits for the work that is not stalled, in a way that the checker does not count. A test's
// deliberate race is then none for ThreadSanitizer.
void FinishUnseen();

bool OnCpu();
// Whether FOOTHILL_CHECK is set.
bool Checking();
// Whether it is "strict". Operators then ask for a workspace of this size.
bool Strict();
inline constexpr size_t kWorkspace = 4096;
// How often the checker has found each kind of mistake since the last call. Warnings are left out.
using Reports = std::map<std::string, uint64_t>;
Reports TakeReports();

// Owners of a new stream on the current device, and of a new event.
using Owned = std::unique_ptr<void, aclError (*)(void*)>;
Owned NewStream();
Owned NewEvent(uint32_t flags = 0);
Owned NewPinned(size_t size);

// Device memory, zeroed unless it is given values.
class Buffer {
 public:
  explicit Buffer(size_t size);
  explicit Buffer(const Floats& values);

  void* get() const { return memory_.get(); }
  uint8_t* at(size_t offset) const { return static_cast<uint8_t*>(get()) + offset; }
  size_t size() const { return size_; }

  // Neither waits for stalled streams.
  Bytes Read() const;
  Floats ReadFloats() const;
  bool Holds(uint8_t value) const { return Read() == Bytes(size_, value); }

  void Fill(uint8_t value, aclrtStream stream) const;
  void CopyFrom(const Buffer& source, aclrtStream stream) const;
  void Free();

 private:
  size_t size_;
  Owned memory_;
};

inline constexpr size_t kGranule = size_t{2} << 20;
aclrtPhysicalMemProp PhysicalProperties(uint32_t device = 0);
Owned NewPhysical(size_t size, uint32_t device = 0);
Owned NewReservation(size_t size);
Owned NewMapping(const Owned& reservation, size_t offset, size_t size, const Owned& physical);

// The graph of what `body` submits to the stream.
Owned Capture(aclrtStream stream, const std::function<void()>& body);

Bytes Download(const void* address, size_t count);

// A FLOAT tensor in row-major order.
using Tensor = std::unique_ptr<aclTensor, aclnnStatus (*)(const aclTensor*)>;
Tensor NewTensor(const std::vector<int64_t>& shape, void* data);
Tensor NewTensor(const Buffer& buffer);
Tensor NewView(void* data, const std::vector<int64_t>& shape, const std::vector<int64_t>& strides,
               int64_t offset = 0, aclDataType dtype = ACL_FLOAT, aclFormat format = ACL_FORMAT_ND);

// Destroys what `owner` holds and returns its handle.
template <class Owner>
auto Destroyed(Owner owner) {
  const auto handle = owner.release();
  EXPECT_OK(owner.get_deleter()(handle));
  return handle;
}

// Phase one of out = not in, whose results are exact and which needs no workspace.
aclOpExecutor* PlanNot(const Tensor& in, const Tensor& out);
void LaunchNot(const Buffer& in, const Buffer& out, aclrtStream stream);

// sum += addend, in FLOAT.
void LaunchAdd(const Buffer& sum, const Buffer& addend, aclrtStream stream);
// What phase two returns.
aclError LaunchZero(const Tensor& tensor, aclrtStream stream);

// An IndexSelect into one FLOAT, whose index, 7, is out of range.
class BadSelect {
 public:
  // What phase two returns.
  aclError Launch(const Buffer& out, aclrtStream stream, void* workspace = nullptr) const;

 private:
  const Buffer table_{Floats{3, 4}};
  const Buffer index_{Floats{std::bit_cast<float>(7)}};
};

// Stalls a stream until Release or its own end.
class Hold {
 public:
  explicit Hold(aclrtStream stream);
  void Release() { event_.reset(); }

 private:
  Owned event_;
};

// A thread that runs a stream's callbacks.
class Reporter {
 public:
  explicit Reporter(aclrtStream stream);
  ~Reporter();

 private:
  aclrtStream stream_;
  std::atomic<bool> subscribed_{false};
  std::thread thread_;
};

// There are two devices. The first is set, and `stream_` is a new stream on it.
class RuntimeTest : public testing::Test {
 protected:
  RuntimeTest();
  ~RuntimeTest() override;

  // Under the checker, the test must draw these kinds of report and no others.
  void Draws(Texts kinds) { expected_.insert(kinds.begin(), kinds.end()); }

  aclrtStream stream_ = nullptr;

 private:
  std::set<std::string_view> expected_;
};

}  // namespace foothill::test
