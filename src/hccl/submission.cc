#include "hccl/submission.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "base/exceptions.h"
#include "hccl/errors.h"
#include "runtime/backlog.h"
#include "runtime/bounds.h"
#include "runtime/collective.h"
#include "runtime/graph.h"

namespace foothill::hccl {
namespace {

using Operand = CollectiveCall::Operand;
// In the order in which their locks are taken.
using Operations = std::map<std::shared_ptr<Communicator>, Operation>;

// Only sends and receives ever meet another operation here.
void Merge(Operations& operations, const std::shared_ptr<Communicator>& communicator,
           const Operation& operation) {
  const auto [entry, is_new] = operations.try_emplace(communicator, operation);
  if (is_new) return;
  std::ranges::copy(operation.inputs, std::back_inserter(entry->second.inputs));
  std::ranges::copy(operation.outputs, std::back_inserter(entry->second.outputs));
}

// Adjacent parts of one argument become one operand.
void AddOperands(const std::vector<Part>& parts, Operand::Use use, std::vector<Operand>& operands) {
  for (const Part& part : parts) {
    if (part.count == 0) continue;
    Operand* last = operands.empty() ? nullptr : &operands.back();
    if (last != nullptr && last->use == use && last->pointer == part.pointer &&
        last->range.end == part.range().begin) {
      last->range.end = part.range().end;
    } else {
      operands.push_back({part.name, part.pointer, part.range(), use});
    }
  }
}

std::string TracedValues(const Communicator& communicator, const Operation& operation) {
  const Operation::Traits& traits = operation.traits();
  std::string text =
      Concat(R"("rank":)", communicator.rank(), R"(,"ranks":)", communicator.size(), ',');
  if (operation.kind == Operation::Kind::kBarrier) return text;
  if (operation.kind == Operation::Kind::kSendRecv) {
    const auto peers = [](const std::vector<Part>& parts) {
      std::string list;
      for (const Part& part : parts) list += Concat(list.empty() ? "" : ",", part.peer);
      return list;
    };
    return Concat(text, R"("to":[)", peers(operation.inputs), R"(],"from":[)",
                  peers(operation.outputs), "],");
  }
  text += Concat(R"("dtype":")", NameOf(operation.type), "\",");
  if (!traits.uneven) text += Concat(R"("count":)", operation.count, ',');
  if (traits.reduces) text += Concat(R"("op":")", NameOf(operation.op), "\",");
  return traits.has_root ? Concat(text, R"("root":)", operation.root, ',') : text;
}

Status CheckStream(const Communicator& communicator, const Stream& stream) {
  FOOTHILL_TRY(communicator.CheckUsable());
  if (stream.device() == communicator.device()) return {};
  return Error(ACL_ERROR_INVALID_PARAM, "stream is on device ", stream.device(),
               "; expected one on the communicator's device, ", communicator.device());
}

// What one call, or one group, puts on one stream.
class StreamCall final : public CollectiveCall, public std::enable_shared_from_this<StreamCall> {
 public:
  StreamCall(const char* its_name, Operations operations) : operations_(std::move(operations)) {
    name = its_name;
    for (const auto& [communicator, operation] : operations_) {
      const bool reduces = operation.traits().reduces;
      AddOperands(operation.inputs, reduces ? Operand::Use::kReduced : Operand::Use::kMoved,
                  operands);
    }
    for (const auto& [communicator, operation] : operations_) {
      AddOperands(operation.outputs, Operand::Use::kWritten, operands);
    }
    if (Observed() && operations_.size() == 1) {
      traced_values = TracedValues(*operations_.begin()->first, operations_.begin()->second);
    }
  }

  const Operations& operations() const { return operations_; }

  Status CheckReplay(const Stream& stream) const override {
    for (const auto& entry : operations_) FOOTHILL_TRY(CheckStream(*entry.first, stream));
    return {};
  }

  Status Replay(Stream& stream, const Origin& origin) const override;

 private:
  const Operations operations_;
};

// The operations start when all of their streams have come to them, and the streams go on when all
// of the operations have ended.
class Run final : public CollectiveRun, public Completion {
 public:
  Run(const Operations& operations, size_t streams)
      : streams_left_(streams), operations_left_(operations.size()) {
    done.ranks = Gate::Ranks::kElsewhere;
    for (const auto& [communicator, operation] : operations) {
      communicators_.push_back(communicator);
      if (communicator->has_other_ranks_here()) done.ranks = Gate::Ranks::kHere;
    }
  }

  void Start(const std::optional<Status>& spoiler) override {
    const std::lock_guard lock(mutex_);
    if (spoiler) spoiler_ = spoiler;
    if (--streams_left_ > 0) return;
    for (const auto& communicator : communicators_) communicator->MakeDue(*this, spoiler_);
  }

  void Cancel() override {
    if (done.open) return;
    Abandon(
        "its stream was destroyed by force, or its device was reset; expected it to synchronise "
        "the stream first");
  }

  void Abandon(const char* reason) {
    for (const auto& communicator : communicators_) {
      communicator->Fail(Error(kPeerLost, communicator->NameOfRank(),
                               " has dropped a collective, since ", reason));
    }
  }

  void Finish(const Status& status) noexcept override {
    {
      const std::lock_guard lock(mutex_);
      if (failure.ok()) failure = status;
      if (--operations_left_ > 0) return;
    }
    Backlog::Open(done);
  }

 private:
  std::vector<std::shared_ptr<Communicator>> communicators_;
  std::mutex mutex_;
  size_t streams_left_;
  size_t operations_left_;
  std::optional<Status> spoiler_;
};

struct Placement {
  Stream* stream;
  std::shared_ptr<const StreamCall> call;
};

Status StartRun(std::span<const Placement> placements, const observe::Site* captured_at) {
  Operations operations;
  for (const Placement& placement : placements) {
    for (const auto& [communicator, operation] : placement.call->operations()) {
      Merge(operations, communicator, operation);
    }
  }
  std::vector<std::unique_lock<std::mutex>> locks;
  for (const auto& [communicator, operation] : operations) {
    FOOTHILL_TRY(CheckParts(operation, communicator->rank()));
    locks.emplace_back(communicator->submitting());
  }
  const auto run = std::make_shared<Run>(operations, placements.size());
  const auto enter = [&] {
    for (auto& [communicator, operation] : operations) {
      FOOTHILL_TRY(communicator->Add(std::move(operation), run));
    }
    for (const auto& [stream, call] : placements) {
      FOOTHILL_TRY(stream->Submit(Collective{call, run}, {stream, captured_at}));
    }
    return Status();
  };
  // A part of it may have been queued, which could then never end.
  Status status = WithoutExceptions(enter);
  if (!status.ok()) run->Abandon(status.message());
  return status;
}

Status StreamCall::Replay(Stream& stream, const Origin& origin) const {
  const Placement placement = {&stream, shared_from_this()};
  return StartRun({&placement, 1}, origin.captured_at);
}

Status StartOrCapture(std::span<const Placement> placements) {
  for (const auto& [stream, call] : placements) {
    const std::shared_ptr<Graph> graph = stream->Capture();
    if (!graph) continue;
    if (placements.size() > 1) {
      return Error(ACL_ERROR_INVALID_PARAM, "the group has ", placements.size(),
                   " streams, of which stream ", stream->id(),
                   " is being captured; expected one stream, since a replay has only one");
    }
    for (const auto& [communicator, operation] : call->operations()) {
      FOOTHILL_TRY(CheckParts(operation, communicator->rank()));
    }
    return graph->Add(*stream, Collective{call, nullptr});
  }
  return StartRun(placements, nullptr);
}

Status CheckOperands(Runtime& runtime, const CollectiveCall& call) {
  for (const auto& [name, pointer, range, use] : call.operands) {
    const std::string reach = Concat("the number of bytes that the call uses of ", name);
    Place place;
    FOOTHILL_TRY(Locate(runtime, name, pointer, reach.c_str(),
                        range.end - reinterpret_cast<uintptr_t>(pointer), &place));
    FOOTHILL_TRY(CheckOperand(runtime, name, pointer, range, false));
    if (use == Operand::Use::kWritten) runtime.addresses().converted_weights.Forget(range);
  }
  return {};
}

struct Group {
  int depth = 0;
  std::map<std::shared_ptr<Stream>, Operations> by_stream;
};

thread_local Group group;

}  // namespace

Status Submit(Runtime& runtime, const char* name, std::shared_ptr<Communicator> communicator,
              std::shared_ptr<Stream> stream, Operation operation) {
  FOOTHILL_TRY(CheckStream(*communicator, *stream));
  const bool is_kept = group.depth > 0 && operation.kind == Operation::Kind::kSendRecv;
  Operations operations;
  operations.emplace(communicator, std::move(operation));
  const Placement placement = {stream.get(),
                               std::make_shared<StreamCall>(name, std::move(operations))};
  if (Observed())
    FOOTHILL_TRY(CheckSubmission({Collective{placement.call, nullptr}, {stream.get()}}));
  FOOTHILL_TRY(CheckOperands(runtime, *placement.call));
  if (!is_kept) return StartOrCapture({&placement, 1});
  Merge(group.by_stream[std::move(stream)], communicator,
        placement.call->operations().at(communicator));
  return {};
}

void StartGroup() { ++group.depth; }

Status EndGroup() {
  if (group.depth == 0) {
    return {ACL_ERROR_INVALID_PARAM,
            "this thread has no open group; expected HcclGroupStart first"};
  }
  if (--group.depth > 0 || group.by_stream.empty()) return {};
  auto by_stream = std::exchange(group.by_stream, {});
  std::vector<Placement> placements;
  placements.reserve(by_stream.size());
  for (auto& [stream, operations] : by_stream) {
    placements.push_back(
        {stream.get(), std::make_shared<StreamCall>("HcclGroupEnd", std::move(operations))});
  }
  // The other streams would wait for what a null stream has got before them.
  std::ranges::partition(placements,
                         [](const Placement& its) { return its.stream->leader() != nullptr; });
  return StartOrCapture(placements);
}

bool IsInOpenGroup(const std::shared_ptr<Communicator>& communicator) {
  return std::ranges::any_of(group.by_stream,
                             [&](const auto& its) { return its.second.contains(communicator); });
}

}  // namespace foothill::hccl
