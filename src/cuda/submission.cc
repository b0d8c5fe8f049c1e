#include "cuda/submission.h"

#include <memory>
#include <utility>

#include "cuda/dispatch.h"

namespace foothill::cuda {

Submission::~Submission() {
  if (order_) stream_.SendReceipt(*order_);
}

Status Submission::Run(Launch& launch) {
  launch_ = &launch;
  Commands commands(*this, launch, guard_);
  RecordSteps(commands, launch.plan->steps);
  return commands.Submit();
}

Status Submission::OpenFindings(Findings** findings, uint64_t* number) {
  std::shared_ptr<Receipt> receipt;
  ReceiptOrder order = {};
  FOOTHILL_TRY(stream_.PrepareReceipt(&receipt, &order));
  Ledger::CheckedLaunch checked = {launch_->plan->name, launch_->count, std::nullopt};
  if (guard_.findings != nullptr) checked.sound = guard_.sound;
  stream_.ledger().OpenLaunch(std::move(checked), ticket_, OutputsOf(*launch_), std::move(receipt),
                              &order);
  order_ = order;
  *findings = order.findings;
  *number = order.number;
  return {};
}

// Work that writes none of the program's memory, as an observer's copy, is never skipped.
void Submission::Follow(const std::vector<AddressRange>& outputs) {
  if (outputs.empty()) return;
  const std::optional<uint64_t> sound = stream_.ledger().Follow(ticket_, outputs);
  if (sound && ticket_.stops) guard_ = {stream_.findings(), *sound};
}

}  // namespace foothill::cuda
