#pragma once

#include <gloo/transport/context.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <mutex>
#include <set>

namespace foothill::hccl {

// Wraps a Gloo transport's context, and every buffer that Gloo's algorithms make with it. Gloo
// itself wakes no thread that waits for a message which is partly sent or received, even when the
// connection closes. Here all waits share one deadline, Abort ends them, and the peer is noted.
class AbortableContext final : public gloo::transport::Context {
 public:
  using Clock = std::chrono::steady_clock;

  explicit AbortableContext(std::shared_ptr<gloo::transport::Context> inner);

  std::unique_ptr<gloo::transport::Pair>& getPair(int peer) override {
    return inner_->getPair(peer);
  }
  std::unique_ptr<gloo::transport::Pair>& createPair(int peer) override {
    return inner_->createPair(peer);
  }
  std::unique_ptr<gloo::transport::UnboundBuffer> createUnboundBuffer(void* data,
                                                                      size_t bytes) override;

  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }
  bool IsOverdue() const { return Clock::now() >= deadline_; }
  void Abort();

  // Waits for a receive of one of this context's buffers. False if a Nudge has come first.
  static bool ReceiveUnlessNudged(gloo::transport::UnboundBuffer& buffer);
  void Nudge();

  // -1 while there is none.
  int failed_peer() const { return failed_peer_; }
  // Calls `work`, and notes the peer if that is the first to throw.
  template <class Work>
  void With(int peer, const Work& work) {
    try {
      work();
    } catch (const std::exception&) {
      int none = -1;
      failed_peer_.compare_exchange_strong(none, peer);
      throw;
    }
  }

 private:
  class Buffer;

  void Close();

  const std::shared_ptr<gloo::transport::Context> inner_;
  Clock::time_point deadline_ = Clock::now();
  std::atomic<int> failed_peer_{-1};

  std::mutex buffers_mutex_;  // guards the members below
  std::set<Buffer*> buffers_;
  bool aborted_ = false;
};

}  // namespace foothill::hccl
