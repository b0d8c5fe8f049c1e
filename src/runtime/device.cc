#include "runtime/device.h"

#include <algorithm>
#include <utility>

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

Status Device::Allocate(size_t bytes, Memory* memory) {
  std::pair<std::shared_ptr<void>, Memory> owned;
  FOOTHILL_TRY(Charge(bytes, &owned.first));
  FOOTHILL_TRY(backend_.Allocate(ordinal_, bytes, &owned.second));
  *memory = owned.first ? Memory(std::make_shared<decltype(owned)>(owned), owned.second.get())
                        : owned.second;
  return {};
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
  FOOTHILL_TRY(default_stream_->Synchronize(deadline));
  for (const auto& stream : Handles<Stream>::All()) {
    if (stream->device() == id_) FOOTHILL_TRY(stream->Synchronize(deadline));
  }
  return {};
}

Status Device::MakeStream(Stream* leader, std::shared_ptr<Stream>* stream) {
  std::unique_ptr<Queue> queue;
  FOOTHILL_TRY(backend_.CreateQueue(ordinal_, &queue));
  *stream = std::make_shared<Stream>(id_, std::move(queue), leader);
  return {};
}

}  // namespace foothill
