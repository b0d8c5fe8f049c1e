#include "cuda/stopwatch.h"

#include <chrono>

namespace foothill::cuda {

Status Stopwatch::Add(const Notify& notify) {
  Keeper& keeper = stream_.keeper();
  if (!notify.duration) return keeper.AddCall(notify.function, stream_.handle());
  if (notify.announces) {
    KeepUntilWritten(start_);  // its work was refused
    start_ = nullptr;
    FOOTHILL_TRY(keeper.AddCall(notify.function, stream_.handle()));
    start_ = ReadClock();
    return {};
  }
  const std::shared_ptr<Receipt> end = ReadClock();
  const auto measure = [notify, start = start_, end] {
    if (start && end && end->HasArrived() && end->nanoseconds >= start->nanoseconds) {
      *notify.duration = std::chrono::nanoseconds(end->nanoseconds - start->nanoseconds);
    }
    notify.function();
  };
  Status status = keeper.AddCall(measure, stream_.handle());
  if (status.ok()) {
    start_ = nullptr;
  } else {
    KeepUntilWritten(end);
  }
  return status;
}

// Null if CUDA refuses. The work then goes unmeasured.
std::shared_ptr<Receipt> Stopwatch::ReadClock() {
  std::shared_ptr<Receipt> reading;
  ReceiptOrder order = {};
  if (!stream_.PrepareReceipt(&reading, &order).ok()) return nullptr;
  *reading = {};
  order.receipt = reading.get();
  return QueueReceipt(order, stream_.handle()) == cudaSuccess ? reading : nullptr;
}

void Stopwatch::KeepUntilWritten(const std::shared_ptr<Receipt>& reading) {
  Keeper::Slot slot(std::reinterpret_pointer_cast<std::byte>(reading));
  stream_.keeper().Keep(slot, stream_.handle());
}

}  // namespace foothill::cuda
