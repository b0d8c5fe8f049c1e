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
    context_.buffers_.insert(inner_.get());
  }

  ~Buffer() override {
    const std::lock_guard lock(context_.buffers_mutex_);
    context_.buffers_.erase(inner_.get());
  }

  void send(int peer, uint64_t slot, size_t offset, size_t bytes) override {
    context_.With(receiver_ = peer, [&] { inner_->send(peer, slot, offset, bytes); });
  }

  void recv(int peer, uint64_t slot, size_t offset, size_t bytes) override {
    context_.With(sender_ = peer, [&] { inner_->recv(peer, slot, offset, bytes); });
  }

  void recv(std::vector<int> peers, uint64_t slot, size_t offset, size_t bytes) override {
    inner_->recv(std::move(peers), slot, offset, bytes);
  }

  // Gloo's algorithms ignore a result of false, so an abort must be an exception.
  bool waitSend(int* peer, std::chrono::milliseconds /*timeout*/) override {
    context_.With(receiver_, [&] {
      if (!inner_->waitSend(peer, TimeLeft())) throw Aborted();
    });
    return true;
  }

  bool waitRecv(int* peer, std::chrono::milliseconds /*timeout*/) override {
    context_.With(sender_, [&] {
      if (!inner_->waitRecv(peer, TimeLeft())) throw Aborted();
    });
    return true;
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
  for (gloo::transport::UnboundBuffer* buffer : buffers_) {
    buffer->abortWaitSend();
    buffer->abortWaitRecv();
  }
}

}  // namespace foothill::hccl
