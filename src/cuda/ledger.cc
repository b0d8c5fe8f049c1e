#include "cuda/ledger.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <ranges>
#include <utility>

namespace foothill::cuda {
namespace {

// Each falls only after the logs have been told what the entry found.
std::atomic<size_t> open_entries{0};
std::atomic<size_t> open_launches{0};

}  // namespace

struct Ledger::Shared {
  std::mutex mutex;
  std::vector<std::shared_ptr<Ledger>> ledgers;  // among them all that have open entries
  std::list<Wait> waits;  // in the order of submission, so each follows those that it depends on
};

Ledger::Shared& Ledger::All() {
  static auto& shared = *new Shared;
  return shared;
}

bool Ledger::AnyIsOpen() { return open_entries > 0; }

bool Ledger::AnyLaunchIsOpen() { return open_launches > 0; }

void Ledger::SettleAll() noexcept {
  if (!AnyIsOpen()) return;
  const std::lock_guard lock(All().mutex);
  for (const std::shared_ptr<Ledger>& ledger : All().ledgers) ledger->Settle(UINT64_MAX);
  std::erase_if(All().ledgers, [](const auto& ledger) { return ledger->entries_.empty(); });
}

void Ledger::Abandon() noexcept {
  if (!AnyIsOpen()) return;
  const std::lock_guard lock(All().mutex);
  while (!entries_.empty()) CloseFront();
}

bool Ledger::IsInDoubt(const Place& place) {
  if (!AnyLaunchIsOpen()) return false;
  const std::lock_guard lock(All().mutex);
  return place.ledger->HasOpen(place.number);
}

std::optional<uint64_t> Ledger::Follow(const Ticket& ticket,
                                       std::span<const AddressRange> outputs) {
  const std::lock_guard lock(All().mutex);
  if (entries_.empty()) return std::nullopt;
  for (const AddressRange& range : outputs) entries_.back().outputs.push_back({ticket, range});
  return Sound() < numbers_ ? std::optional(Sound()) : std::nullopt;
}

void Ledger::OpenLaunch(CheckedLaunch launch, const Ticket& ticket,
                        std::span<const AddressRange> outputs, std::shared_ptr<Receipt> receipt,
                        ReceiptOrder* order) {
  std::list<Entry> made(1);
  Entry& entry = made.front();
  entry.receipt = std::move(receipt);
  entry.launch = std::move(launch);
  entry.position = ticket.position;
  for (const AddressRange& range : outputs) entry.outputs.push_back({ticket, range});
  const std::lock_guard lock(All().mutex);
  Open(made, order);
  ++open_launches;
}

bool Ledger::OpenWait(const Place& place, const FailureMark& awaited, const Ticket& ticket,
                      std::shared_ptr<Receipt> receipt, ReceiptOrder* order) {
  std::list<Entry> made(1);
  std::list<Wait> wait = {{this, numbers_ + 1, ticket, place, awaited, nullptr}};
  made.front().receipt = std::move(receipt);
  made.front().wait = wait.begin();
  const std::lock_guard lock(All().mutex);
  const Ledger& source = *place.ledger;
  if (!source.HasOpen(place.number)) return false;
  wait.front().receipt =
      std::ranges::find(source.entries_ | std::views::reverse, place.number, &Entry::number)
          ->receipt;
  order->awaited = wait.front().receipt.get();
  order->awaited_sound = source.Sound();
  Open(made, order);
  All().waits.splice(All().waits.end(), wait);
  return true;
}

void Ledger::Cancel(const ReceiptOrder& order) {
  __atomic_store_n(&order.receipt->done, 1, __ATOMIC_RELEASE);
}

// A wait inherits before the GPU has come to it. Otherwise its guard would stop work that is
// submitted after the failure has been reported on another stream.
void Ledger::SpreadFailures() {
  for (const Wait& wait : All().waits) {
    if (!wait.awaited.log->Spoils(wait.awaited.ticket)) continue;
    wait.waiter->failures_.Inherit(wait.ticket, *wait.awaited.log, wait.awaited.ticket);
    wait.waiter->failed_wait_ = std::max(wait.waiter->failed_wait_, wait.number);
  }
}

bool Ledger::HasOpen(uint64_t number) const {
  return !entries_.empty() && entries_.front().number <= number;
}

uint64_t Ledger::Sound() const { return std::max(entries_.front().number - 1, failed_wait_); }

void Ledger::Open(std::list<Entry>& entry, ReceiptOrder* order) {
  std::vector<std::shared_ptr<Ledger>>& ledgers = All().ledgers;
  std::shared_ptr<Ledger> self = shared_from_this();
  if (std::ranges::find(ledgers, self) == ledgers.end()) ledgers.push_back(std::move(self));
  order->number = entry.front().number = ++numbers_;
  order->receipt = entry.front().receipt.get();
  *order->receipt = {};
  entries_.splice(entries_.end(), entry);
  ++open_entries;
}

// A wait depends only on entries that were opened before it, so the recursion never comes back to
// an entry that is being settled.
// NOLINTNEXTLINE(misc-no-recursion)
void Ledger::Settle(uint64_t last) {
  while (HasOpen(last) && entries_.front().receipt->HasArrived()) {
    const Entry& entry = entries_.front();
    if (entry.wait) {
      const Place& place = (*entry.wait)->place;
      place.ledger->Settle(place.number);
    } else {
      ReadReceipt(entry);
    }
    CloseFront();
  }
}

void Ledger::ReadReceipt(const Entry& entry) {
  const Findings& found = entry.receipt->findings;
  const CheckedLaunch& launch = entry.launch;
  const bool has_run = found.last_failed <= launch.sound.value_or(entry.number - 1);
  if (has_run && launch.count) *launch.count = found.count;
  if (found.last_failed != entry.number) return;
  try {
    const Status failure = found.result.ToStatus();
    failures_.Add(entry.position, launch.name, failure.code(), failure.message());
  } catch (const std::exception&) {
    failures_.Add(entry.position, launch.name, ACL_ERROR_RT_MEMORY_ALLOCATION,
                  "out of memory on the host");
  }
  SpreadFailures();
}

void Ledger::CloseFront() {
  const Entry& entry = entries_.front();
  for (const auto& [ticket, range] : entry.outputs) {
    if (failures_.Spoils(ticket)) failures_.AddOutput(range);
  }
  if (entry.wait) {
    All().waits.erase(*entry.wait);
  } else {
    --open_launches;
  }
  entries_.pop_front();
  --open_entries;
}

}  // namespace foothill::cuda
