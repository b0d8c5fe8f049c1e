#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "acl/acl_base.h"
#include "base/status.h"
#include "plan/backend.h"
#include "runtime/command.h"
#include "runtime/handles.h"
#include "runtime/stream.h"

namespace foothill {

class Device;

// Binds threads to a device. It owns nothing.
struct Context {
  static constexpr HandleKind kKind = HandleKind::kContext;

  Device* device = nullptr;
};

// A visible device that the program has used. It is never destroyed.
class Device {
 public:
  // `id` is the program's number for it, and `ordinal` the back end's.
  Device(Backend& backend, int id, int ordinal, std::optional<size_t> memory_cap)
      : backend_(backend), id_(id), ordinal_(ordinal), memory_cap_(memory_cap) {}

  // Makes the default stream and context. The rest may be called once this has succeeded.
  Status Start();

  int id() const { return id_; }
  int ordinal() const { return ordinal_; }
  aclrtContext default_context() const { return default_context_; }
  const std::shared_ptr<Stream>& default_stream() const { return default_stream_; }

  Status CreateStream(std::shared_ptr<Stream>* stream);
  // The default stream, and the program's own.
  std::vector<std::shared_ptr<Stream>> Streams() const;

  // aclrtSetDevice and aclrtCreateContext count up, and their opposites down. True if no use is
  // left.
  void AddUse();
  bool EndUse();
  bool InUse() const { return uses_ > 0; }
  void EndAllUses() { uses_ = 0; }

  // Counts bytes against the cap for as long as `charge` is owned.
  Status Charge(size_t bytes, std::shared_ptr<void>* charge);
  Status Allocate(size_t bytes, Memory* memory, size_t* slack);
  // Memory for a launch, which the cap does not count.
  Status AllocateTemporary(size_t bytes, Memory* memory);
  Status GetMemoryInfo(size_t* free, size_t* total) const;

  // Runs a copy or a fill to its end, in no stream's order. `stream` is the one that it was given
  // to, if any.
  Status Transfer(Command&& command, const Stream* stream);

  // Waits for all of its streams, and then reports the failures of all by returning the first.
  Status Synchronize(const Deadline& deadline);

  // An unreported failure of its streams that has left these addresses without their result.
  Status PeekUnreported(const AddressRange& range) const;

  // Waits for the work that is not stalled.
  void Drain() { backend_.Drain(ordinal_); }

 private:
  Status MakeStream(Stream* leader, std::shared_ptr<Stream>* stream);

  Backend& backend_;
  const int id_;
  const int ordinal_;
  const std::optional<size_t> memory_cap_;
  std::atomic<size_t> charged_{0};
  aclrtContext default_context_ = nullptr;
  std::shared_ptr<Stream> default_stream_;
  std::shared_ptr<Stream> transfers_;
  std::atomic<int64_t> uses_{0};
  // Its streams' logs set this, so that a copy need not ask each of them while nothing has failed.
  std::atomic<bool> any_failed_{false};
};

}  // namespace foothill
