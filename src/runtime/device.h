#pragma once

#include <cstddef>
#include <memory>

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
  Device(Backend& backend, int id, int ordinal) : backend_(backend), id_(id), ordinal_(ordinal) {}

  // Makes the default stream and context. The rest may be called once this has succeeded.
  Status Start();

  int id() const { return id_; }
  int ordinal() const { return ordinal_; }
  aclrtContext default_context() const { return default_context_; }
  const std::shared_ptr<Stream>& default_stream() const { return default_stream_; }

  Status CreateStream(std::shared_ptr<Stream>* stream);

  // Runs a copy or a fill to its end, in no stream's order.
  Status Transfer(Command&& command);

  // Waits for all of its streams.
  Status Synchronize(const Deadline& deadline);

  // Waits for the work that is not stalled.
  void Drain() { backend_.Drain(ordinal_); }

 private:
  Status MakeStream(Stream* leader, std::shared_ptr<Stream>* stream);

  Backend& backend_;
  const int id_;
  const int ordinal_;
  aclrtContext default_context_ = nullptr;
  std::shared_ptr<Stream> default_stream_;
  std::shared_ptr<Stream> transfers_;
};

}  // namespace foothill
