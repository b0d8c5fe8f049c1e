#include "failing_new.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace foothill::test {
namespace {

constexpr std::align_val_t kPlain{alignof(std::max_align_t)};

thread_local AllocationFailure* failure = nullptr;
std::atomic<int64_t> live{0};

void* TryAllocate(size_t size, std::align_val_t alignment = kPlain) {
  if (failure != nullptr && failure->Strikes()) return nullptr;
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<size_t>(alignment), std::max<size_t>(size, 1)) != 0) {
    return nullptr;
  }
  ++live;
  return block;
}

void* Allocate(size_t size, std::align_val_t alignment = kPlain) {
  if (void* block = TryAllocate(size, alignment)) return block;
  throw std::bad_alloc();
}

void Release(void* block) {
  if (block != nullptr) --live;
  std::free(block);
}

}  // namespace

AllocationFailure::AllocationFailure(int first, bool lasting) : first_(first), lasting_(lasting) {
  failure = this;
}

AllocationFailure::~AllocationFailure() { failure = nullptr; }

bool AllocationFailure::Strikes() {
  const int number = count_++;
  return lasting_ ? number >= first_ : number == first_;
}

int64_t LiveAllocations() { return live; }

}  // namespace foothill::test

// Each form in use is replaced, because the sanitizers' own do not forward to the basic one.
using foothill::test::Allocate;
using foothill::test::Release;
using foothill::test::TryAllocate;
using std::align_val_t;

void* operator new(size_t size) { return Allocate(size); }
void* operator new[](size_t size) { return Allocate(size); }
void* operator new(size_t size, align_val_t alignment) { return Allocate(size, alignment); }
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return TryAllocate(size);
}
void* operator new(size_t size, align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
  return TryAllocate(size, alignment);
}
void operator delete(void* block) noexcept { Release(block); }
void operator delete[](void* block) noexcept { Release(block); }
void operator delete(void* block, size_t /*size*/) noexcept { Release(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { Release(block); }
void operator delete(void* block, align_val_t /*alignment*/) noexcept { Release(block); }
