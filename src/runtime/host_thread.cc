#include "runtime/host_thread.h"

#include <pthread.h>
#include <sys/mman.h>

#include "base/page.h"

namespace foothill {

HostThread::HostThread(uint64_t id) : id_(id) {
  // The C library follows a pthread_t as a pointer, to a structure of about this size.
  constexpr size_t kDescriptorBytes = 1024;
  const size_t offset = id % PageSize();
  if (msync(PointerTo(id - offset), offset + kDescriptorBytes, MS_ASYNC) != 0) return;
  if (clockid_t clock = 0; pthread_getcpuclockid(id, &clock) == 0) clock_ = clock;
}

bool HostThread::IsCaller() const { return id_ == pthread_self(); }

bool HostThread::Ended() const {
  timespec time{};
  return !clock_ || clock_gettime(*clock_, &time) != 0;
}

}  // namespace foothill
