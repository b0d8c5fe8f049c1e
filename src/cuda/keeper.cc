#include "cuda/keeper.h"

#include <thread>
#include <utility>

#include "cuda/ledger.h"

namespace foothill::cuda {

Keeper::Slot::Slot(Memory memory, size_t weight) : item_(memory ? 1 : 0) {
  if (item_.empty()) return;
  item_.front().memory = std::move(memory);
  item_.front().weight = weight;
}

void Keeper::Keep(Slot& slot, cudaStream_t stream) noexcept {
  if (slot.item_.empty()) return;
  std::optional<PooledEvent>& event = slot.item_.front().event;
  if (event.emplace(events_, false).Record(stream) != cudaSuccess) event.reset();
  Append(slot.item_);
}

Status Keeper::AddCall(std::function<void()> function, cudaStream_t stream) {
  std::list<Item> item(1);
  item.front().function = std::move(function);
  item.front().call_pending = true;
  const cudaStreamCallback_t call = [](cudaStream_t, cudaError_t, void* data) {
    Ledger::SettleAll();  // the function may ask whether the work before it has failed
    static_cast<Item*>(data)->function();
    static_cast<Item*>(data)->call_pending = false;
  };
  // Unlike cudaLaunchHostFunc, this calls back after a kernel fault too, so no wait is endless.
  FOOTHILL_CUDA_TRY(cudaStreamAddCallback, stream, call, &item.front(), 0);
  Append(item);
  return {};
}

// A fault ends the wait for a stream at once, perhaps ahead of its callbacks.
void Keeper::ReapAll(uint64_t count, Gpu& gpu, Remains& remains) {
  while (!ReapFinished(count, remains) && !IsExiting(gpu.Enter())) std::this_thread::yield();
}

void Keeper::Append(std::list<Item>& item) {
  const std::lock_guard lock(mutex_);
  item.front().serial = ++added_;
  weight_ += item.front().weight;
  items_.splice(items_.end(), item);
}

bool Keeper::ReapFinished(uint64_t count, Remains& remains) {
  if (reaped_ == added_) return true;
  const auto is_finished = [count](const Item& item) {
    if (item.function) return !item.call_pending;
    return item.serial <= count || (item.event && item.event->Reached());
  };
  const std::lock_guard lock(mutex_);
  while (!items_.empty() && is_finished(items_.front())) {
    weight_ -= items_.front().weight;
    reaped_ = items_.front().serial;
    remains.splice(remains.end(), items_, items_.begin());
  }
  return reaped_ >= count;
}

}  // namespace foothill::cuda
