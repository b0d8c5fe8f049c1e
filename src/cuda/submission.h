#pragma once

#include <optional>
#include <vector>

#include "cuda/commands.h"
#include "cuda/stream.h"
#include "plan/backend.h"

namespace foothill::cuda {

// One launch, copy or fill on its way into a stream. The caller has entered the GPU.
class Submission final : public Commands::Stream {
 public:
  Submission(CudaStream& stream, const Ticket& ticket) : stream_(stream), ticket_(ticket) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  // Sends the launch's receipt, even if only some of its kernels were queued.
  ~Submission() override;

  // False if a failure that is known skips the work. One that is not known yet is left to `guard`.
  template <class Work>
  bool Admit(const Work& work) {
    Ledger::SettleAll();
    if (Ledger::AnyLaunchIsOpen()) Follow(OutputsOf(work));
    FailureLog& failures = stream_.failures();
    return !(failures.Spoils(ticket_) && NoteOutputs(work, failures) && ticket_.stops);
  }

  const Guard& guard() const { return guard_; }
  CudaStream& stream() const { return stream_; }

  // The launch has its temporary.
  Status Run(Launch& launch);

  const GpuFacts& facts() const override { return stream_.gpu().facts(); }
  cudaStream_t handle() const override { return stream_.handle(); }
  Status Allocate(size_t bytes, Memory* memory) override { return stream_.Allocate(bytes, memory); }
  Status Load(const void* kernel) override { return stream_.Load(kernel); }
  Status OpenFindings(Findings** findings, uint64_t* number) override;

 private:
  template <class Work>
  static std::vector<AddressRange> OutputsOf(const Work& work) {
    std::vector<AddressRange> outputs;
    ForEachRange(work, [&](const AddressRange& range, bool writes) {
      if (writes) outputs.push_back(range);
    });
    return outputs;
  }

  void Follow(const std::vector<AddressRange>& outputs);

  CudaStream& stream_;
  const Ticket ticket_;
  Guard guard_;
  const Launch* launch_ = nullptr;
  std::optional<ReceiptOrder> order_;
};

}  // namespace foothill::cuda
