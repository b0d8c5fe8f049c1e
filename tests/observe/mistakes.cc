// usage: mistakes NAME [mended]
// Makes one mistake, or else runs its corrected twin. reports_test.py reads what the checker says.
#include <cmath>
#include <map>
#include <string>

#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "program.h"

namespace {

aclrtStream stream = nullptr;
void* x = nullptr;  // 4 floats between 0 and 1
void* y = nullptr;  // room for 4 floats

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
  const std::map<std::string, void (*)(bool)> programs = {
#define PROGRAM(name) {#name, name}
      PROGRAM(OutOfBounds),       PROGRAM(BeyondThePadding), PROGRAM(FreedInUse),
      PROGRAM(UsedAfterFree),     PROGRAM(Uninitialized),    PROGRAM(Race),
      PROGRAM(MissingSync),       PROGRAM(HostPointer),      PROGRAM(Handle),
      PROGRAM(LeakedMemory),      PROGRAM(LeakedTensor),     PROGRAM(Nan),
      PROGRAM(NanInALoweredStep), PROGRAM(Repeated),         PROGRAM(InAStaticDestructor)};
  const auto program = programs.find(argc > 1 ? argv[1] : "");
  if (program == programs.end()) {
    for (const auto& [name, function] : programs) std::puts(name.c_str());
    return 2;
  }
  Must(aclInit(nullptr));
  Must(aclrtSetDevice(0));
  stream = NewStream();
  x = Upload({0.1F, 0.2F, 0.3F, 0.4F});
  y = Allocate(16);
  program->second(argc > 2);
  Must(aclrtDestroyStream(stream));
  Must(aclrtFree(x));
  Must(aclrtFree(y));
  Must(aclFinalize());
}
