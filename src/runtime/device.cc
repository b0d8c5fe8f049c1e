#include "runtime/device.h"

#include <algorithm>
#include <utility>

#include "runtime/device_failures.h"

namespace foothill {

Status Device::Start() {
  FOOTHILL_TRY(MakeStream(nullptr, &default_stream_));
  FOOTHILL_TRY(MakeStream(nullptr, &transfers_));
  default_context_ = Handles<Context>::Add(std::make_shared<Context>(Context{this}));
  return {};
}

Status Device::CreateStream(std::shared_ptr<Stream>* stream) {
  return MakeStream(default_stream_.get(), stream);
}

std::vector<std::shared_ptr<Stream>> Device::Streams() const {
  std::vector<std::shared_ptr<Stream>> streams = Handles<Stream>::All();
  std::erase_if(streams, [this](const auto& stream) { return stream->device() != id_; });
  streams.insert(streams.begin(), default_stream_);
  return streams;
}

void Device::AddUse() {
  ++uses_;
  Observe(&Observer::WasSet, id_);
}

// Clients reset more often than they set.
bool Device::EndUse() {
  int64_t before = uses_;
  while (before > 0 && !uses_.compare_exchange_weak(before, before - 1)) continue;
  return before <= 1;
}

Status Device::Charge(size_t bytes, std::shared_ptr<void>* charge) {
  if (!memory_cap_) return {};
  size_t before = charged_;
  do {
    if (bytes > *memory_cap_ - before) {
      return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: ", bytes,
                   " bytes are needed; expected at most the ", *memory_cap_ - before,
                   " that are free, of the ", *memory_cap_, " that FOOTHILL_MEMORY allows");
    }
  } while (!charged_.compare_exchange_weak(before, before + bytes));
  charge->reset(this, [bytes](Device* device) { device->charged_ -= bytes; });
  return {};
}

Status Device::Allocate(size_t bytes, Memory* memory, size_t* slack) {
  std::pair<std::shared_ptr<void>, Memory> owned;
  FOOTHILL_TRY(Charge(bytes, &owned.first));
  FOOTHILL_TRY(backend_.Allocate(ordinal_, bytes, &owned.second, slack));
  *memory = owned.first ? Memory(std::make_shared<decltype(owned)>(owned), owned.second.get())
                        : owned.second;
  return {};
}

Status Device::AllocateTemporary(size_t bytes, Memory* memory) {
  size_t slack = 0;
  return backend_.Allocate(ordinal_, bytes, memory, &slack);
}

Status Device::GetMemoryInfo(size_t* free, size_t* total) const {
  Observe(&Observer::GiveBack);
  FOOTHILL_TRY(backend_.GetMemoryInfo(ordinal_, free, total));
  if (memory_cap_) {
    *free = std::min(*free, *memory_cap_ - charged_);
    *total = std::min(*total, *memory_cap_);
  }
  return {};
}

Status Device::Transfer(Command&& command, const Stream* stream) {
  FOOTHILL_TRY(transfers_->Submit(std::move(command), {stream}));
  return transfers_->CatchUp();
}

Status Device::Synchronize(const Deadline& deadline) {
  const std::vector<std::shared_ptr<Stream>> streams = Streams();
  std::vector<Ticket> tickets(streams.size());
  Status first;
  const auto keep_first = [&](Status status) {
    if (first.ok()) first = std::move(status);
  };
  for (size_t i = 0; i < streams.size(); ++i) keep_first(streams[i]->Await(deadline, &tickets[i]));
  // After a timeout, the failures are left for the next wait.
  if (!first.ok()) return first;
  for (size_t i = 0; i < streams.size(); ++i) keep_first(streams[i]->failures().Report(tickets[i]));
  return ReportDeviceFailure(id_, std::move(first));
}

Status Device::PeekUnreported(const AddressRange& range) const {
  if (!any_failed_) return {};
  for (const std::shared_ptr<Stream>& stream : Streams()) {
    FOOTHILL_TRY(stream->failures().PeekUnreported(range));
  }
  return {};
}

Status Device::MakeStream(Stream* leader, std::shared_ptr<Stream>* stream) {
  const auto failures = std::make_shared<FailureLog>(&any_failed_);
  std::unique_ptr<Queue> queue;
  FOOTHILL_TRY(backend_.CreateQueue(ordinal_, *failures, &queue));
  *stream = std::make_shared<Stream>(id_, failures, std::move(queue), leader);
  return {};
}

}  // namespace foothill
