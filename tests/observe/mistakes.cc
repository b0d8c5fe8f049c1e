// usage: mistakes NAME [mended]
// Makes one mistake, or else runs its corrected twin. reports_test.py reads what the checker says.
#include <alloca.h>

#include <cmath>
#include <functional>

#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "named_programs.h"

namespace {

void OutOfBounds(bool mended) {
  void* out = Allocate(mended ? 4 * sizeof(float) : 4);
  Logit(x, out, 4, stream);
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(out));
}

void BeyondThePadding(bool mended) { Logit(x, x, mended ? 4 : 400, stream); }

void FreedInUse(bool mended) {
  void* out = Allocate(16);
  Logit(x, out, 4, stream);
  if (mended) Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(out));
}

void UsedAfterFree(bool mended) {
  void* out = Allocate(16);
  if (!mended) Must(aclrtFree(out));
  void* newer = Allocate(16);
  Logit(x, out, 4, stream);
  Must(aclrtSynchronizeStream(stream));
  Must(aclrtFree(out));
  Must(aclrtFree(newer));
}

void Uninitialized(bool mended) {
  Must(aclrtMemset(y, 16, 0, mended ? 16 : 4));
  Logit(y, x, 4, stream);
}

void Race(bool mended) {
  aclrtStream other = NewStream();
  Logit(x, y, 4, stream);
  if (mended) Follow(other, stream);
  Must(aclrtMemsetAsync(x, 16, 0, 16, other));
  Must(aclrtDestroyStream(other));
}

void MissingSync(bool mended) {
  float result[4];
  Logit(x, y, 4, stream);
  if (mended) Must(aclrtSynchronizeStream(stream));
  Must(aclrtMemcpy(result, 16, y, 16, ACL_MEMCPY_DEVICE_TO_HOST));
}

void HostPointer(bool mended) {
  float values[4] = {0.1F, 0.2F, 0.3F, 0.4F};
  Logit(mended ? x : values, y, 4, stream);
}

void Handle(bool mended) {
  aclTensor* tensor = Describe(x, 4);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Must(aclnnLogitGetWorkspaceSize(tensor, 0.1, tensor, &size, &executor));
  if (mended) Must(aclSetAclOpExecutorRepeatable(executor));
  Must(aclnnLogit(nullptr, size, executor, stream));
  Must(aclnnLogit(nullptr, size, executor, stream));
  Must(aclDestroyAclOpExecutor(executor));
  Must(aclDestroyTensor(tensor));
}

void LeakedMemory(bool mended) {
  for (int round = 0; round < 3; ++round) {
    void* block = Allocate(100);
    if (mended) Must(aclrtFree(block));
  }
}

void LeakedTensor(bool mended) {
  aclTensor* tensor = Describe(x, 4);
  if (mended) Must(aclDestroyTensor(tensor));
}

// The second operator only passes the NaN on.
void Nan(bool mended) {
  const float odd = mended ? 0.6F : 1.5F;
  const float values[4] = {0.6F, 0.6F, odd, 0.6F};
  Must(aclrtMemcpy(x, 16, values, 16, ACL_MEMCPY_HOST_TO_DEVICE));
  Logit(x, y, 4, stream);
  Logit(y, y, 4, stream);
}

// CUDA lowers this operator to a step on halves of its tensors, which the report must not show.
void NanInALoweredStep(bool mended) {
  const float values[4] = {1, 1, 0, mended ? 1 : INFINITY};
  Must(aclrtMemcpy(x, 16, values, 16, ACL_MEMCPY_HOST_TO_DEVICE));
  aclTensor* input = Describe(x, 4);
  aclTensor* out = Describe(y, 4);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Must(aclnnRotaryPositionEmbeddingGetWorkspaceSize(input, input, input, 1, out, &size, &executor));
  Must(aclnnRotaryPositionEmbedding(nullptr, size, executor, stream));
  Must(aclDestroyTensor(input));
  Must(aclDestroyTensor(out));
}

void TwoMappingsRace(bool mended) {
  const Physical physical;
  const Mapping first(physical);
  const Mapping second(physical);
  aclrtStream other = NewStream();
  Must(aclrtMemsetAsync(first.address, 16, 0, 16, stream));
  if (mended) Follow(other, stream);
  Must(aclrtMemsetAsync(second.address, 16, 1, 16, other));
  Must(aclrtDestroyStream(other));
  Must(aclrtSynchronizeStream(stream));
}

void RemappedUninitialized(bool mended) {
  const Physical physical;
  Must(aclrtMemset(Mapping(physical).address, 16, 0, mended ? 16 : 8));
  const Mapping again(physical);
  Logit(again.address, y, 4, stream);
  Must(aclrtSynchronizeStream(stream));
}

void UnjoinedStream(bool mended) {
  aclrtStream other = NewStream();
  aclmdlRI graph = nullptr;
  Must(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  Follow(other, stream);
  Logit(x, y, 4, other);
  if (mended) Follow(stream, other);
  Must(aclmdlRICaptureEnd(stream, &graph));
  Must(aclmdlRIDestroy(graph));
  Must(aclrtDestroyStream(other));
}

void UnwrittenCopy(bool mended) {
  float result[4];
  if (mended) Must(aclrtMemset(y, 16, 0, 1));
  Must(aclrtMemcpy(result, 16, y, 16, ACL_MEMCPY_DEVICE_TO_HOST));
}

void FrozenSeed(bool mended) {
  aclTensor* noise = Describe(y, 4);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  aclmdlRI graph = nullptr;
  Must(aclnnSimThreadExponentialGetWorkspaceSize(noise, 4, 1, 7, 0, &size, &executor));
  if (mended) Must(aclnnSimThreadExponential(nullptr, size, executor, stream));
  Must(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  if (!mended) Must(aclnnSimThreadExponential(nullptr, size, executor, stream));
  Must(aclmdlRICaptureEnd(stream, &graph));
  Must(aclmdlRIDestroy(graph));
  Must(aclDestroyTensor(noise));
}

template <int kDepth>
void Nested(bool mended) {
  if constexpr (kDepth == 0) {
    std::function([](bool its) { MissingSync(its); })(mended);
  } else {
    Nested<kDepth - 1>(mended);
  }
}

void Deep(bool mended) { Nested<20>(mended); }

// Each call has the frames of the others, but for one that alloca has made longer.
[[gnu::noinline]] void CopyBelow(size_t bytes) {
  void* result = alloca(bytes);
  Must(aclrtMemcpy(result, 16, y, 16, ACL_MEMCPY_DEVICE_TO_HOST));
}

void FromTheLastOfSeveralPlaces(bool mended) {
  Must(aclrtMemset(y, 16, 0, 16));
  CopyBelow(16);
  CopyBelow(256);
  Logit(x, y, 4, stream);
  if (!mended) CopyBelow(16);
}

void Repeated(bool mended) {
  for (int round = 0; round < 100; ++round) MissingSync(mended);
}

struct Late {
  ~Late() {
    aclrtFree(block);
    std::puts("the last destructor has run");
  }

  void* block = nullptr;
} late;

void InAStaticDestructor(bool mended) { late.block = mended ? nullptr : x; }

}  // namespace

int main(int argc, char** argv) {
  return RunProgram({PROGRAM(OutOfBounds),
                     PROGRAM(BeyondThePadding),
                     PROGRAM(FreedInUse),
                     PROGRAM(UsedAfterFree),
                     PROGRAM(Uninitialized),
                     PROGRAM(Race),
                     PROGRAM(MissingSync),
                     PROGRAM(HostPointer),
                     PROGRAM(Handle),
                     PROGRAM(LeakedMemory),
                     PROGRAM(LeakedTensor),
                     PROGRAM(Nan),
                     PROGRAM(NanInALoweredStep),
                     PROGRAM(TwoMappingsRace),
                     PROGRAM(RemappedUninitialized),
                     PROGRAM(UnjoinedStream),
                     PROGRAM(UnwrittenCopy),
                     PROGRAM(FrozenSeed),
                     PROGRAM(Deep),
                     PROGRAM(FromTheLastOfSeveralPlaces),
                     PROGRAM(Repeated),
                     PROGRAM(InAStaticDestructor)},
                    argc, argv);
}
