#include "runtime/device.h"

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

Status Device::Transfer(Command&& command) {
  FOOTHILL_TRY(transfers_->Submit(std::move(command)));
  return transfers_->Synchronize();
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
