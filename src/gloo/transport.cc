#include "hccl/transport.h"

#include <gloo/allgather.h>
#include <gloo/allreduce.h>
#include <gloo/alltoall.h>
#include <gloo/broadcast.h>
#include <gloo/context.h>
#include <gloo/reduce.h>
#include <gloo/scatter.h>
#include <gloo/transport/tcp/device.h>

#include <cstdint>
#include <new>
#include <string_view>
#include <utility>
#include <vector>

#include "gloo/abortable_context.h"
#include "hccl/errors.h"

namespace foothill::hccl {
namespace {

// BCube takes fewer rounds than the ring, but needs a copy of the buffer and is slower on a large
// one.
constexpr size_t kMostBcubeBytes = size_t{256} << 10;

// Gloo's messages start with the file and the line in brackets.
std::string WithoutPlace(std::string_view message) {
  const size_t end = message.starts_with('[') ? message.find("] ") : std::string_view::npos;
  return std::string(end != std::string_view::npos ? message.substr(end + 2) : message);
}

// Gloo takes the size of an element from a type.
template <class Options>
void SetOperands(Options& options, std::byte* in, std::byte* out, size_t bytes,
                 const Transport::Reduction& how) {
  const auto set = [&]<class Word>(Word /*unused*/) {
    if (in != out) options.setInput(reinterpret_cast<Word*>(in), bytes / sizeof(Word));
    options.setOutput(reinterpret_cast<Word*>(out), bytes / sizeof(Word));
  };
  if (how.element_bytes == 1) set(uint8_t{});
  if (how.element_bytes == 2) set(uint16_t{});
  if (how.element_bytes == 4) set(uint32_t{});
  if (how.element_bytes == 8) set(uint64_t{});
  options.setReduceFunction(how.combine);
}

class GlooContext final : public gloo::Context {
 public:
  explicit GlooContext(const std::shared_ptr<AbortableContext>& pairs)
      : Context(pairs->rank, pairs->size) {
    transportContext_ = pairs;
  }
};

class GlooTransport final : public Transport {
 public:
  explicit GlooTransport(const TransportOptions& options) {
    const auto device = gloo::transport::tcp::CreateDevice(options.address.c_str());
    auto inner = device->createContext(options.rank, options.size);
    inner->setTimeout(options.connect_timeout);
    pairs_ = std::make_shared<AbortableContext>(std::move(inner));
    context_ = std::make_shared<GlooContext>(pairs_);
  }

  Status Listen(int peer, std::string* address) override {
    return Try([&] {
      const std::vector<char> bytes = pairs_->createPair(peer)->address().bytes();
      address->assign(bytes.begin(), bytes.end());
    });
  }

  Status Connect(int peer, const std::string& address) override {
    return Try([&] {
      pairs_->With(peer, [&] { pairs_->getPair(peer)->connect({address.begin(), address.end()}); });
    });
  }

  void SetDeadline(std::chrono::steady_clock::time_point deadline) override {
    pairs_->set_deadline(deadline);
  }
  void Abort() override { pairs_->Abort(); }
  void Nudge() override { pairs_->Nudge(); }
  int FailedPeer() const override { return pairs_->failed_peer(); }

  Status Send(int peer, Tag tag, const void* data, size_t bytes,
              std::unique_ptr<Request>* request) override {
    return Try([&] {
      auto buffer = pairs_->createUnboundBuffer(const_cast<void*>(data), bytes);
      buffer->send(peer, tag);
      *request = std::make_unique<GlooRequest>(*this, std::move(buffer), true);
    });
  }

  Status Receive(int peer, Tag tag, void* data, size_t bytes,
                 std::unique_ptr<Request>* request) override {
    return Try([&] {
      auto buffer = pairs_->createUnboundBuffer(data, bytes);
      buffer->recv(peer, tag);
      *request = std::make_unique<GlooRequest>(*this, std::move(buffer), false);
    });
  }

  Status AllReduce(std::byte* in, std::byte* out, size_t bytes, const Reduction& how) override {
    return Try([&] {
      gloo::AllreduceOptions options(context_);
      SetOperands(options, in, out, bytes, how);
      if (bytes <= kMostBcubeBytes) options.setAlgorithm(gloo::AllreduceOptions::Algorithm::BCUBE);
      gloo::allreduce(options);
    });
  }

  Status Reduce(std::byte* in, std::byte* out, size_t bytes, const Reduction& how,
                int root) override {
    return Try([&] {
      gloo::ReduceOptions options(context_);
      SetOperands(options, in, out, bytes, how);
      options.setRoot(root);
      gloo::reduce(options);
    });
  }

  Status Broadcast(std::byte* data, size_t bytes, int root) override {
    return Try([&] {
      gloo::BroadcastOptions options(context_);
      options.setOutput(data, bytes);
      options.setRoot(root);
      gloo::broadcast(options);
    });
  }

  Status AllGather(std::byte* parts, size_t bytes) override {
    return Try([&] {
      gloo::AllgatherOptions options(context_);
      options.setOutput(parts, bytes * context_->size);
      gloo::allgather(options);
    });
  }

  Status Scatter(std::byte* parts, std::byte* out, size_t bytes, int root) override {
    return Try([&] {
      gloo::ScatterOptions options(context_);
      if (root == context_->rank) {
        std::vector<std::byte*> inputs(context_->size);
        for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = parts + i * bytes;
        options.setInputs(inputs, bytes);
      }
      options.setOutput(out, bytes);
      options.setRoot(root);
      gloo::scatter(options);
    });
  }

  Status AllToAll(std::byte* in_parts, std::byte* out_parts, size_t bytes) override {
    return Try([&] {
      gloo::AlltoallOptions options(context_);
      options.setInput(in_parts, bytes * context_->size);
      options.setOutput(out_parts, bytes * context_->size);
      gloo::alltoall(options);
    });
  }

 private:
  class GlooRequest final : public Request {
   public:
    GlooRequest(const GlooTransport& transport,
                std::unique_ptr<gloo::transport::UnboundBuffer> buffer, bool sends)
        : transport_(transport), buffer_(std::move(buffer)), sends_(sends) {}

    Status Wait() override {
      return transport_.Try([this] { sends_ ? buffer_->waitSend() : buffer_->waitRecv(); });
    }

    Status WaitUnlessNudged(bool* finished) override {
      return transport_.Try([&] { *finished = AbortableContext::ReceiveUnlessNudged(*buffer_); });
    }

   private:
    const GlooTransport& transport_;
    const std::unique_ptr<gloo::transport::UnboundBuffer> buffer_;
    const bool sends_;
  };

  template <class Work>
  Status Try(const Work& work) const {
    try {
      work();
      return {};
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      return {pairs_->IsOverdue() ? kTimedOut : kPeerLost, WithoutPlace(error.what())};
    }
  }

  std::shared_ptr<AbortableContext> pairs_;
  std::shared_ptr<gloo::Context> context_;
};

}  // namespace
}  // namespace foothill::hccl

void FoothillOpenGloo1(const foothill::hccl::TransportOptions* options,
                       std::unique_ptr<foothill::hccl::Transport>* transport,
                       foothill::Status* status) {
  using namespace foothill::hccl;
  try {
    *transport = std::make_unique<GlooTransport>(*options);
  } catch (const std::exception& error) {
    *status = {kPeerLost, WithoutPlace(error.what())};
  }
}
