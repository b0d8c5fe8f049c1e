#include "gloo/abortable_context.h"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

namespace foothill::hccl {

class AbortableContext::Buffer final : public gloo::transport::UnboundBuffer {
 public:
  Buffer(AbortableContext& context, void* data, size_t bytes)
      : UnboundBuffer(data, bytes),
        context_(context),
        inner_(context.inner_->createUnboundBuffer(data, bytes)) {
    const std::lock_guard lock(context_.buffers_mutex_);
    if (context_.aborted_) throw Aborted();
    context_.buffers_.insert(this);
  }

  // Gloo's thread would spin on a message whose buffer is gone.
  ~Buffer() override {
    if (unfinished_ > 0) context_.Close();
    const std::lock_guard lock(context_.buffers_mutex_);
    context_.buffers_.erase(this);
  }

  void send(int peer, uint64_t slot, size_t offset, size_t bytes) override {
    ++unfinished_;
    context_.With(receiver_ = peer, [&] { inner_->send(peer, slot, offset, bytes); });
  }

  void recv(int peer, uint64_t slot, size_t offset, size_t bytes) override {
    ++unfinished_;
    context_.With(sender_ = peer, [&] { inner_->recv(peer, slot, offset, bytes); });
  }

  void recv(std::vector<int> peers, uint64_t slot, size_t offset, size_t bytes) override {
    ++unfinished_;
    inner_->recv(std::move(peers), slot, offset, bytes);
  }

  // Gloo's algorithms ignore a result of false, so an abort must be an exception.
  bool waitSend(int* peer, std::chrono::milliseconds /*timeout*/) override {
    context_.With(receiver_, [&] {
      if (!inner_->waitSend(peer, TimeLeft())) throw Aborted();
    });
    --unfinished_;
    return true;
  }

  bool waitRecv(int* peer, std::chrono::milliseconds /*timeout*/) override {
    context_.With(sender_, [&] {
      if (!inner_->waitRecv(peer, TimeLeft())) throw Aborted();
    });
    --unfinished_;
    return true;
  }

  bool ReceiveUnlessNudged() {
    bool finished = false;
    takes_nudges_ = true;
    context_.With(sender_, [&] { finished = inner_->waitRecv(TimeLeft()); });
    takes_nudges_ = false;
    unfinished_ -= finished;
    const std::lock_guard lock(context_.buffers_mutex_);
    if (!finished && context_.aborted_) throw Aborted();
    return finished;
  }

  // Gloo keeps it for the next wait if none is going on.
  void Nudge() {
    if (takes_nudges_) inner_->abortWaitRecv();
  }

  void abortWaitSend() override { inner_->abortWaitSend(); }
  void abortWaitRecv() override { inner_->abortWaitRecv(); }

 private:
  static std::runtime_error Aborted() { return std::runtime_error("aborted"); }

  std::chrono::milliseconds TimeLeft() const {
    const Clock::duration left = std::max(context_.deadline_ - Clock::now(), Clock::duration());
    return std::chrono::ceil<std::chrono::milliseconds>(left);
  }

  AbortableContext& context_;
  const std::unique_ptr<UnboundBuffer> inner_;
  std::atomic<bool> takes_nudges_{false};
  int unfinished_ = 0;
  int receiver_ = -1;  // the latest
  int sender_ = -1;
};

AbortableContext::AbortableContext(std::shared_ptr<gloo::transport::Context> inner)
    : Context(inner->rank, inner->size), inner_(std::move(inner)) {}

std::unique_ptr<gloo::transport::UnboundBuffer> AbortableContext::createUnboundBuffer(
    void* data, size_t bytes) {
  return std::make_unique<Buffer>(*this, data, bytes);
}

void AbortableContext::Abort() {
  const std::lock_guard lock(buffers_mutex_);
  aborted_ = true;
  for (Buffer* buffer : buffers_) {
    buffer->abortWaitSend();
    buffer->abortWaitRecv();
  }
}

bool AbortableContext::ReceiveUnlessNudged(gloo::transport::UnboundBuffer& buffer) {
  return static_cast<Buffer&>(buffer).ReceiveUnlessNudged();
}

void AbortableContext::Nudge() {
  const std::lock_guard lock(buffers_mutex_);
  for (Buffer* buffer : buffers_) buffer->Nudge();
}

void AbortableContext::Close() {
  Abort();
  for (int peer = 0; peer < size; ++peer) {
    if (const auto& pair = getPair(peer)) pair->close();
  }
}

}  // namespace foothill::hccl
