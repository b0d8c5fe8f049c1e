#include "fixture.h"

#include <cstdlib>
#include <string>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_index_select.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_zero.h"
#include "foothill/foothill.h"

namespace foothill::test {

testing::AssertionResult Succeeded(aclError code) {
  if (code == ACL_SUCCESS) return testing::AssertionSuccess();
  return testing::AssertionFailure() << code << ", " << aclGetRecentErrMsg();
}

testing::AssertionResult Explained(std::string_view call, Texts texts) {
  const std::string message = aclGetRecentErrMsg();
  if (!message.starts_with(std::string(call.substr(0, call.find('('))) + ": ")) {
    return testing::AssertionFailure() << "another call is named in: " << message;
  }
  for (const std::string_view text : texts) {
    if (message.find(text) != std::string::npos) continue;
    return testing::AssertionFailure() << '"' << text << "\" is missing from: " << message;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Refused(std::string_view call, aclError code, aclError expected,
                                 Texts texts) {
  if (code == expected) return Explained(call, texts);
  return testing::AssertionFailure() << "got " << code << ", " << aclGetRecentErrMsg();
}

bool IsIdle(aclrtStream stream) {
  aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
  EXPECT_OK(aclrtStreamQuery(stream, &status));
  return status == ACL_STREAM_STATUS_COMPLETE;
}

bool IsComplete(aclrtEvent event) {
  aclrtEventStatus status = ACL_EVENT_STATUS_RESERVED;
  EXPECT_OK(aclrtQueryEvent(event, &status));
  return status == ACL_EVENT_STATUS_COMPLETE;
}

size_t FreeBytes() {
  size_t free = 0;
  size_t total = 0;
  EXPECT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  return free;
}

void Finish(aclrtStream stream) { EXPECT_OK(aclrtSynchronizeStream(stream)); }

void FinishUnseen() {
  uint8_t byte = 0;
  EXPECT_OK(aclrtMemset(&byte, 1, 0, 1));
}

bool OnCpu() { return foothillGetBackendName() == std::string("cpu"); }

bool Checking() { return std::getenv("FOOTHILL_CHECK") != nullptr; }

bool Strict() { return Checking() && std::getenv("FOOTHILL_CHECK") == std::string("strict"); }

Reports TakeReports() {
  Reports reports;
  for (const char* kind : {"out-of-bounds", "use-after-free", "uninitialized", "race",
                           "missing-sync", "host-pointer", "handle", "nan", "unjoined-stream",
                           "pending-copy", "copy-kind", "workspace", "refused-call"}) {
    uint64_t count = 0;
    EXPECT_OK(foothillTakeReports(kind, &count));
    if (count > 0) reports[kind] = count;
  }
  return reports;
}

Owned NewStream() {
  aclrtStream stream = nullptr;
  EXPECT_OK(aclrtCreateStream(&stream));
  return {stream, aclrtDestroyStream};
}

Owned NewEvent(uint32_t flags) {
  aclrtEvent event = nullptr;
  EXPECT_OK(aclrtCreateEventWithFlag(&event, flags));
  return {event, aclrtDestroyEvent};
}

Owned NewPinned(size_t size) {
  void* address = nullptr;
  EXPECT_OK(aclrtMallocHost(&address, size));
  return {address, aclrtFreeHost};
}

Buffer::Buffer(size_t size) : size_(size), memory_(nullptr, aclrtFree) {
  void* address = nullptr;
  EXPECT_OK(aclrtMalloc(&address, size, ACL_MEM_MALLOC_HUGE_FIRST));
  memory_.reset(address);
  EXPECT_OK(aclrtMemset(address, size, 0, size));
}

Buffer::Buffer(const Floats& values) : Buffer(values.size() * sizeof(float)) {
  EXPECT_OK(aclrtMemcpy(get(), size_, values.data(), size_, ACL_MEMCPY_HOST_TO_DEVICE));
}

Bytes Buffer::Read() const { return Download(get(), size_); }

Floats Buffer::ReadFloats() const {
  Floats values(size_ / sizeof(float));
  EXPECT_OK(aclrtMemcpy(values.data(), size_, get(), size_, ACL_MEMCPY_DEVICE_TO_HOST));
  return values;
}

void Buffer::Fill(uint8_t value, aclrtStream stream) const {
  EXPECT_OK(aclrtMemsetAsync(get(), size_, value, size_, stream));
}

void Buffer::CopyFrom(const Buffer& source, aclrtStream stream) const {
  EXPECT_OK(
      aclrtMemcpyAsync(get(), size_, source.get(), size_, ACL_MEMCPY_DEVICE_TO_DEVICE, stream));
}

void Buffer::Free() { EXPECT_OK(aclrtFree(memory_.release())); }

aclrtPhysicalMemProp PhysicalProperties(uint32_t device) {
  return {ACL_MEM_HANDLE_TYPE_NONE,
          ACL_MEM_ALLOCATION_TYPE_PINNED,
          ACL_HBM_MEM_HUGE,
          {device, ACL_MEM_LOCATION_TYPE_DEVICE},
          0};
}

Owned NewPhysical(size_t size, uint32_t device) {
  const aclrtPhysicalMemProp properties = PhysicalProperties(device);
  aclrtDrvMemHandle handle = nullptr;
  EXPECT_OK(aclrtMallocPhysical(&handle, size, &properties, 0));
  return {handle, aclrtFreePhysical};
}

Owned NewReservation(size_t size) {
  void* address = nullptr;
  EXPECT_OK(aclrtReserveMemAddress(&address, size, 0, nullptr, 1));
  return {address, aclrtReleaseMemAddress};
}

Owned NewMapping(const Owned& reservation, size_t offset, size_t size, const Owned& physical) {
  void* address = static_cast<char*>(reservation.get()) + offset;
  EXPECT_OK(aclrtMapMem(address, size, 0, physical.get(), 0));
  return {address, aclrtUnmapMem};
}

Owned Capture(aclrtStream stream, const std::function<void()>& body) {
  aclmdlRI graph = nullptr;
  EXPECT_OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  body();
  EXPECT_OK(aclmdlRICaptureEnd(stream, &graph));
  return {graph, aclmdlRIDestroy};
}

Bytes Download(const void* address, size_t count) {
  Bytes bytes(count);
  EXPECT_OK(aclrtMemcpy(bytes.data(), count, address, count, ACL_MEMCPY_DEVICE_TO_HOST));
  return bytes;
}

Tensor NewTensor(const std::vector<int64_t>& shape, void* data) {
  return {aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND,
                          shape.data(), shape.size(), data),
          aclDestroyTensor};
}

Tensor NewTensor(const Buffer& buffer) {
  return NewTensor({static_cast<int64_t>(buffer.size() / sizeof(float))}, buffer.get());
}

Tensor NewView(void* data, const std::vector<int64_t>& shape, const std::vector<int64_t>& strides,
               int64_t offset, aclDataType dtype, aclFormat format) {
  const int64_t storage = 1;
  return {aclCreateTensor(shape.data(), shape.size(), dtype, strides.data(), offset, format,
                          &storage, 1, data),
          aclDestroyTensor};
}

aclOpExecutor* PlanNot(const Tensor& in, const Tensor& out) {
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  EXPECT_OK(aclnnLogicalNotGetWorkspaceSize(in.get(), out.get(), &workspace_size, &executor));
  return executor;
}

void LaunchNot(const Buffer& in, const Buffer& out, aclrtStream stream) {
  EXPECT_OK(aclnnLogicalNot(nullptr, 0, PlanNot(NewTensor(in), NewTensor(out)), stream));
}

void LaunchAdd(const Buffer& sum, const Buffer& addend, aclrtStream stream) {
  float one = 1;
  const aclScalar* alpha = aclCreateScalar(&one, ACL_FLOAT);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  EXPECT_OK(aclnnInplaceAddGetWorkspaceSize(NewTensor(sum).get(), NewTensor(addend).get(), alpha,
                                            &size, &executor));
  EXPECT_OK(aclnnInplaceAdd(nullptr, 0, executor, stream));
  EXPECT_OK(aclDestroyScalar(alpha));
}

aclError LaunchZero(const Tensor& tensor, aclrtStream stream) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  EXPECT_OK(aclnnInplaceZeroGetWorkspaceSize(tensor.get(), &size, &executor));
  const aclError code = aclnnInplaceZero(nullptr, 0, executor, stream);
  EXPECT_OK(aclDestroyAclOpExecutor(code != ACL_SUCCESS ? executor : nullptr));
  return code;
}

aclError BadSelect::Launch(const Buffer& out, aclrtStream stream, void* workspace) const {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  EXPECT_OK(aclnnIndexSelectGetWorkspaceSize(NewTensor(table_).get(), 0,
                                             NewView(index_.get(), {1}, {1}, 0, ACL_INT32).get(),
                                             NewTensor(out).get(), &size, &executor));
  return aclnnIndexSelect(workspace, size, executor, stream);
}

Hold::Hold(aclrtStream stream) : event_(NewEvent(ACL_EVENT_EXTERNAL)) {
  EXPECT_OK(aclrtStreamWaitEvent(stream, event_.get()));
}

Reporter::Reporter(aclrtStream stream)
    : stream_(stream), thread_([this] {
        subscribed_.wait(false);
        aclError code = ACL_SUCCESS;
        while (code == ACL_SUCCESS) code = aclrtProcessReport(-1);
        EXPECT_EQ(code, ACL_ERROR_RT_THREAD_SUBSCRIBE);
      }) {
  EXPECT_OK(aclrtSubscribeReport(thread_.native_handle(), stream));
  subscribed_ = true;
  subscribed_.notify_one();
}

Reporter::~Reporter() {
  EXPECT_OK(aclrtUnSubscribeReport(thread_.native_handle(), stream_));
  thread_.join();
}

RuntimeTest::RuntimeTest() {
  [[maybe_unused]] static const int set = setenv("FOOTHILL_DEVICES", "2", 1);
  EXPECT_OK(aclrtSetDevice(0));
  EXPECT_OK(aclrtCreateStream(&stream_));
}

RuntimeTest::~RuntimeTest() {
  EXPECT_OK(aclrtDestroyStream(stream_));
  const Reports reports = TakeReports();
  std::set<std::string_view> drawn;
  for (const auto& [kind, count] : reports) drawn.insert(kind);
  if (!Checking()) expected_.clear();
  EXPECT_EQ(drawn, expected_);
}

}  // namespace foothill::test
