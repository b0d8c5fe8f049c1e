#include "hccl/runner.h"

#include <algorithm>
#include <future>
#include <map>
#include <utility>

#include "base/exceptions.h"
#include "base/page.h"
#include "hccl/errors.h"
#include "hccl/handshake.h"
#include "hccl/reduction.h"

namespace foothill::hccl {
namespace {

using Kind = Operation::Kind;

// A piece that has been received is still in the cache when it is reduced.
constexpr size_t kMostSliceBytes = size_t{1} << 20;

// The bytes of the part that lie in the piece which starts at `offset`.
size_t BytesIn(const Part& part, size_t offset, size_t piece) {
  return offset < part.bytes() ? std::min(piece, part.bytes() - offset) : 0;
}

size_t LongestOf(std::span<const Part> parts) {
  size_t longest = 0;
  for (const Part& part : parts) longest = std::max(longest, part.bytes());
  return longest;
}

}  // namespace

Runner::Runner(Control& control, Transport* transport, Staging& staging,
               const cpu::Kernels& kernels)
    : control_(control),
      transport_(transport),
      staging_(staging),
      kernels_(kernels),
      rank_(control.rank()),
      size_(control.size()),
      slice_(std::min(kMostSliceBytes, AlignDown(Staging::kBlockBytes / size_, kMemoryAlignment))) {
}

template <class Work>
Status Runner::OrFail(const Operation& operation, const Work& work) {
  const Status status = WithoutExceptions(work);
  if (status.ok()) return {};
  FOOTHILL_TRY(control_.failure());
  if (status.code() == kPeerLost && transport_->FailedPeer() >= 0) {
    return control_.FailForConnection(transport_->FailedPeer(), status.message());
  }
  const std::string call = Concat(control_.NameOf(rank_), "'s ", operation.traits().name);
  if (status.code() != kTimedOut) {
    return control_.Fail(Error(status.code(), call, " has failed: ", status.message()));
  }
  return control_.Fail(Error(kTimedOut, call, " has started, but not finished within ",
                             control_.timeouts().execution.Describe(),
                             "; expected a longer timeout, or a faster network"));
}

Status Runner::Run(Operation operation, Clock::time_point deadline) {
  std::vector<Memory> kept;
  return OrFail(operation, [&] {
    FOOTHILL_TRY(staging_.Prepare(operation, rank_, kept));
    if (size_ == 1) return CopyOwnParts(operation);
    transport_->SetDeadline(deadline);
    if (operation.kind == Kind::kSendRecv) return SendAndReceive(operation);
    FOOTHILL_TRY(Agree(operation));
    ++finished_;
    return Dispatch(operation);
  });
}

Status Runner::Dispatch(const Operation& operation) {
  switch (operation.kind) {
    case Kind::kAllReduce:
    case Kind::kReduce:
      return Reduce(operation);
    case Kind::kReduceScatter:
    case Kind::kReduceScatterV:
      return ReduceScatter(operation);
    case Kind::kBroadcast:
      return Broadcast(operation);
    case Kind::kAllGather:
    case Kind::kScatter:
    case Kind::kAllToAll:
      return MoveEqualParts(operation);
    case Kind::kBarrier:
      return {};  // The fingerprints have come from all ranks.
    default:
      return MoveUnequalParts(operation);
  }
}

Status Runner::Agree(const Operation& operation) {
  std::vector<Handshake> handshakes;
  for (int peer = 0; peer < size_; ++peer) {
    if (peer != rank_) handshakes.push_back({peer, Fingerprint::OfCollective(operation, peer)});
  }
  return ShakeHands(control_, *transport_, finished_, handshakes);
}

Status Runner::CopyOwnParts(const Operation& operation) {
  auto input = operation.inputs.begin();
  for (const Part& output : operation.outputs) {
    if (output.peer != rank_) continue;
    while (input->peer != rank_) ++input;
    FOOTHILL_TRY(staging_.Copy(output.address, (input++)->address, output.bytes()));
  }
  return {};
}

Status Runner::Reduce(const Operation& operation) {
  const Transport::Reduction how = FindReduction(kernels_, operation.type, operation.op);
  const bool on_all = operation.kind == Kind::kAllReduce;
  const Part& input = operation.inputs.front();
  const size_t piece = on_all ? PieceUnlessDirect(Staging::kBlockBytes) : Staging::kBlockBytes;
  for (size_t offset = 0; offset < input.bytes(); offset += piece) {
    const size_t bytes = BytesIn(input, offset, piece);
    std::byte* in = nullptr;
    FOOTHILL_TRY(staging_.Fetch(input.address + offset, bytes, 0, &in));
    if (operation.outputs.empty()) {
      FOOTHILL_TRY(transport_->Reduce(in, staging_.Scratch(0), bytes, how, operation.root));
      continue;
    }
    std::byte* const target = operation.outputs.front().address + offset;
    std::byte* const out = staging_.Landing(target, 0);
    FOOTHILL_TRY(on_all ? transport_->AllReduce(in, out, bytes, how)
                        : transport_->Reduce(in, out, bytes, how, operation.root));
    FOOTHILL_TRY(staging_.Copy(target, out, bytes));
  }
  return {};
}

Status Runner::Broadcast(const Operation& operation) {
  const bool sends = operation.root == rank_;
  const Part& part = (sends ? operation.inputs : operation.outputs).front();
  const size_t piece = PieceUnlessDirect(Staging::kBlockBytes);
  for (size_t offset = 0; offset < part.bytes(); offset += piece) {
    const size_t bytes = BytesIn(part, offset, piece);
    std::byte* data = staging_.Landing(part.address + offset, 0);
    if (sends) FOOTHILL_TRY(staging_.Fetch(part.address + offset, bytes, 0, &data));
    FOOTHILL_TRY(transport_->Broadcast(data, bytes, operation.root));
    if (!sends) FOOTHILL_TRY(staging_.Copy(part.address + offset, data, bytes));
  }
  return {};
}

// Staged pieces are packed side by side, as whole parts are in the program's buffers.
Status Runner::MoveEqualParts(const Operation& operation) {
  const auto& [kind, type, count, op, root, inputs, outputs] = operation;
  const size_t piece = PieceUnlessDirect(slice_);
  for (size_t offset = 0; offset < outputs.front().bytes(); offset += piece) {
    const size_t bytes = BytesIn(outputs.front(), offset, piece);
    std::byte* const out = staging_.Landing(outputs.front().address + offset, 0);
    if (kind == Kind::kAllGather) {
      FOOTHILL_TRY(staging_.Copy(out + rank_ * bytes, inputs.front().address + offset, bytes));
      FOOTHILL_TRY(transport_->AllGather(out, bytes));
    } else {
      std::byte* in = nullptr;
      for (size_t i = inputs.size(); i-- > 0;) {
        FOOTHILL_TRY(staging_.Fetch(inputs[i].address + offset, bytes, i * bytes, &in));
      }
      FOOTHILL_TRY(kind == Kind::kScatter ? transport_->Scatter(in, out, bytes, root)
                                          : transport_->AllToAll(in, out, bytes));
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      FOOTHILL_TRY(staging_.Copy(outputs[i].address + offset, out + i * bytes, bytes));
    }
  }
  return {};
}

// Each rank gets a piece of its part from every other, and combines them in the order of the ranks.
Status Runner::ReduceScatter(const Operation& operation) {
  const Transport::Reduction how = FindReduction(kernels_, operation.type, operation.op);
  const std::vector<Part> sends = ForPeers(operation.inputs);
  const Part& output = operation.outputs.front();
  const size_t longest = LongestOf(operation.inputs);
  for (size_t offset = 0; offset < longest; offset += slice_) {
    const size_t bytes = BytesIn(output, offset, slice_);
    Requests requests;
    for (int peer = 0; peer < size_ && bytes > 0; ++peer) {
      if (peer == rank_) continue;
      FOOTHILL_TRY(transport_->Receive(peer, Transport::kData, staging_.Scratch(peer * slice_),
                                       bytes, &requests.emplace_back()));
    }
    FOOTHILL_TRY(SendPieces(sends, offset, slice_, requests));
    for (const auto& request : requests) FOOTHILL_TRY(request->Wait());
    if (bytes == 0) continue;

    std::byte* own = nullptr;
    FOOTHILL_TRY(
        staging_.Fetch(operation.inputs[rank_].address + offset, bytes, rank_ * slice_, &own));
    const auto piece_of = [&](int peer) {
      return peer == rank_ ? own : staging_.Scratch(peer * slice_);
    };
    std::byte* const partial = staging_.Scratch(rank_ * slice_);
    std::byte* const out = staging_.Landing(output.address + offset, rank_ * slice_);
    for (int peer = 1; peer < size_; ++peer) {
      how.combine(peer + 1 < size_ ? partial : out, peer > 1 ? partial : piece_of(0),
                  piece_of(peer), bytes / how.element_bytes);
    }
    FOOTHILL_TRY(staging_.Copy(output.address + offset, out, bytes));
  }
  return {};
}

Status Runner::MoveUnequalParts(const Operation& operation) {
  FOOTHILL_TRY(CopyOwnParts(operation));
  return Transfer(ForPeers(operation.inputs), ForPeers(operation.outputs));
}

// One peer may wait for another to be served, so each gets a thread.
Status Runner::SendAndReceive(const Operation& operation) {
  FOOTHILL_TRY(CopyOwnParts(operation));
  std::map<int, std::pair<std::vector<Part>, std::vector<Part>>> by_peer;
  for (const Part& part : operation.inputs) by_peer[part.peer].first.push_back(part);
  for (const Part& part : operation.outputs) by_peer[part.peer].second.push_back(part);
  by_peer.erase(rank_);
  if (by_peer.empty()) return {};

  const auto serve = [&](const decltype(by_peer)::value_type& entry) {
    return OrFail(operation, [&] {
      return SendAndReceiveWith(entry.first, entry.second.first, entry.second.second);
    });
  };
  std::vector<std::future<Status>> others;
  Status status = OrFail(operation, [&] {
    for (auto entry = std::next(by_peer.begin()); entry != by_peer.end(); ++entry) {
      others.push_back(std::async(std::launch::async, serve, std::cref(*entry)));
    }
    return serve(*by_peer.begin());
  });
  for (std::future<Status>& other : others) {
    if (Status its = other.get(); status.ok()) status = std::move(its);
  }
  return status;
}

// The peer may have cut the same sends and receives into other batches.
Status Runner::SendAndReceiveWith(int peer, std::span<const Part> sends,
                                  std::span<const Part> receives) {
  const auto next = [](std::span<const Part> parts) {
    return parts.empty() ? nullptr : parts.data();
  };
  while (!sends.empty() || !receives.empty()) {
    Handshake handshake = {peer, Fingerprint::OfSendRecv(next(sends), next(receives))};
    FOOTHILL_TRY(ShakeHands(control_, *transport_, finished_, {&handshake, 1}));
    const size_t sent = !sends.empty() && handshake.theirs.receive.present;
    const size_t received = !receives.empty() && handshake.theirs.send.present;
    FOOTHILL_TRY(Transfer(sends.first(sent), receives.first(received)));
    sends = sends.subspan(sent);
    receives = receives.subspan(received);
  }
  return {};
}

Status Runner::Transfer(std::span<const Part> sends, std::span<const Part> receives) {
  const size_t piece = PieceUnlessDirect(slice_);
  const size_t longest = std::max(LongestOf(sends), LongestOf(receives));
  for (size_t offset = 0; offset < longest; offset += piece) {
    const auto landing = [&](const Part& part) {
      return staging_.Landing(part.address + offset, part.peer * slice_);
    };
    Requests requests;
    for (const Part& part : receives) {
      if (const size_t bytes = BytesIn(part, offset, piece)) {
        FOOTHILL_TRY(transport_->Receive(part.peer, Transport::kData, landing(part), bytes,
                                         &requests.emplace_back()));
      }
    }
    FOOTHILL_TRY(SendPieces(sends, offset, piece, requests));
    for (const auto& request : requests) FOOTHILL_TRY(request->Wait());
    for (const Part& part : receives) {
      if (const size_t bytes = BytesIn(part, offset, piece)) {
        FOOTHILL_TRY(staging_.Copy(part.address + offset, landing(part), bytes));
      }
    }
  }
  return {};
}

Status Runner::SendPieces(std::span<const Part> sends, size_t offset, size_t piece,
                          Requests& requests) {
  for (const Part& part : sends) {
    const size_t bytes = BytesIn(part, offset, piece);
    if (bytes == 0) continue;
    std::byte* data = nullptr;
    FOOTHILL_TRY(staging_.Fetch(part.address + offset, bytes, part.peer * slice_, &data));
    FOOTHILL_TRY(
        transport_->Send(part.peer, Transport::kData, data, bytes, &requests.emplace_back()));
  }
  return {};
}

std::vector<Part> Runner::ForPeers(const std::vector<Part>& side) const {
  std::vector<Part> parts;
  for (int peer = 0; peer < size_; ++peer) {
    if (peer != rank_) parts.emplace_back(PartFor(side, peer)).peer = peer;
  }
  return parts;
}

}  // namespace foothill::hccl
