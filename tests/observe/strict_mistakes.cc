// usage: strict_mistakes NAME [mended]
// As mistakes.cc, for the mistakes that only strict mode reports.
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "named_programs.h"

namespace {

float* Pinned(size_t count) {
  void* address = nullptr;
  Must(aclrtMallocHost(&address, count * sizeof(float)));
  return static_cast<float*>(address);
}

void HostReads(bool mended) {
  float copied[4];
  Must(aclrtMemcpy(copied, 16, x, 16, ACL_MEMCPY_DEVICE_TO_HOST));
  const float* values = mended ? copied : static_cast<float*>(x);
  std::printf("%g\n", values[2]);
}

void HostWritesThroughTheLibrary(bool mended) {
  const std::vector<char> values(1);  // The library may begin a longer copy at any byte.
  char other = 0;
  std::ranges::copy(values, mended ? &other : static_cast<char*>(y));
}

void HostReadsMappedMemoryOnAThread(bool mended) {
  const Physical physical;
  const Mapping mapping(physical);
  Must(aclrtMemset(mapping.address, 8, 0, 8));
  const char* bytes = mended ? "mended" : static_cast<char*>(mapping.address);
  std::thread([bytes] { std::printf("%d\n", bytes[1]); }).join();
}

void ReversedKind(bool mended) {
  float result[4];
  Must(aclrtMemcpy(result, 16, x, 16,
                   mended ? ACL_MEMCPY_DEVICE_TO_HOST : ACL_MEMCPY_HOST_TO_DEVICE));
}

void NullWorkspace(bool mended) {
  void* workspace = Allocate(kWorkspaceBytes);
  Logit(x, y, 4, stream, mended ? workspace : nullptr);
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(workspace));
}

void ShortWorkspace(bool mended) {
  aclTensor* tensor = Describe(x, 4);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Must(aclnnLogitGetWorkspaceSize(tensor, 0.1, tensor, &size, &executor));
  void* workspace = Allocate(size);
  Must(aclnnLogit(workspace, mended ? size : size - 1, executor, stream));
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(workspace));
  Must(aclDestroyTensor(tensor));
}

void SmallWorkspace(bool mended) {
  void* workspace = Allocate(mended ? kWorkspaceBytes : 1024);
  Logit(x, y, 4, stream, workspace);
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(workspace));
}

void WorkspaceFreedEarly(bool mended) {
  void* workspace = Allocate(kWorkspaceBytes);
  Logit(x, y, 4, stream, workspace);
  if (mended) Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(workspace));
}

void SharedWorkspace(bool mended) {
  aclrtStream other = NewStream();
  void* workspace = Allocate(kWorkspaceBytes);
  Logit(x, y, 1, stream, workspace);
  if (mended) Follow(other, stream);
  Logit(x, static_cast<float*>(y) + 1, 1, other, workspace);
  Must(aclrtDestroyStream(other));
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(workspace));
}

// The copy has long finished when the host reads.
void PinnedReadEarly(bool mended) {
  float* result = Pinned(4);
  Must(aclrtMemcpyAsync(result, 16, x, 16, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  usleep(10'000);
  if (mended) Must(aclrtSynchronizeStream(stream));
  if (result[1] != 0.2F) std::abort();
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFreeHost(result));
}

void PinnedOverwrittenEarly(bool mended) {
  float* source = Pinned(4);
  std::fill_n(source, 4, 1.0F);
  Must(aclrtMemcpyAsync(y, 16, source, 16, ACL_MEMCPY_HOST_TO_DEVICE, stream));
  if (mended) Must(aclrtSynchronizeStream(stream));
  source[3] = source[0] + 1;
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFreeHost(source));
}

void StreamOfAnotherDevice(bool mended) {
  aclrtStream other = NewStream();
  Must(aclrtSetDevice(1));
  if (mended) Must(aclrtSetDevice(0));
  Must(aclrtDestroyStream(other));
  Must(aclrtSetDevice(0));
}

void CopyInCapture(bool mended) {
  float result[4];
  aclmdlRI graph = nullptr;
  Must(aclmdlRICaptureBegin(
      stream, mended ? ACL_MODEL_RI_CAPTURE_MODE_RELAXED : ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  Must(aclrtMemcpy(result, 16, x, 16, ACL_MEMCPY_DEVICE_TO_HOST));
  Must(aclmdlRICaptureEnd(stream, &graph));
  Must(aclmdlRIDestroy(graph));
}

void FreeAfterReset(bool mended) {
  Must(aclrtSetDevice(1));
  void* block = Allocate(16);
  if (mended) Must(aclrtFree(block));
  Must(aclrtResetDevice(1));
  Must(aclrtSetDevice(1));
  if (!mended) Must(aclrtFree(block));
  Must(aclrtFree(Allocate(16)));
  Must(aclrtSetDevice(0));
}

void UnalignedRegistration(bool mended) {
  alignas(65536) static char memory[128];
  void* address = mended ? memory : memory + 64;
  void* on_device = nullptr;
  Must(aclrtHostRegister(address, 64, ACL_HOST_REGISTER_MAPPED, &on_device));
  Must(aclrtHostUnregister(address));
}

}  // namespace

int main(int argc, char** argv) {
  return RunProgram(
      {PROGRAM(HostReads), PROGRAM(HostWritesThroughTheLibrary),
       PROGRAM(HostReadsMappedMemoryOnAThread), PROGRAM(ReversedKind), PROGRAM(NullWorkspace),
       PROGRAM(ShortWorkspace), PROGRAM(SmallWorkspace), PROGRAM(WorkspaceFreedEarly),
       PROGRAM(SharedWorkspace), PROGRAM(PinnedReadEarly), PROGRAM(PinnedOverwrittenEarly),
       PROGRAM(StreamOfAnotherDevice), PROGRAM(CopyInCapture), PROGRAM(FreeAfterReset),
       PROGRAM(UnalignedRegistration)},
      argc, argv);
}
