#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/address_range.h"
#include "cuda/receipt.h"
#include "plan/failure.h"

namespace foothill::cuda {

// The launches of one queue that may have failed, and its waits for such launches. Each is an
// entry with a number, which stays *open* until the host has read its receipt. The work behind an
// open entry cannot be judged when it is submitted. So its kernels get a Guard, and its outputs are
// noted once the entry is settled.
//
// One mutex serves all ledgers. No method calls CUDA, so a stream's callback may use them.
class Ledger : public std::enable_shared_from_this<Ledger> {
 public:
  // The entries of a ledger up to a number.
  struct Place {
    std::shared_ptr<Ledger> ledger;
    uint64_t number = 0;
  };

  struct CheckedLaunch {
    const char* name = "";
    std::shared_ptr<int64_t> count;
    std::optional<uint64_t> sound;  // of its guard, if earlier work can stop it
  };

  // The log must last as long as an entry is open.
  explicit Ledger(FailureLog& failures) : failures_(failures) {}

  static bool AnyIsOpen();
  // If this is false, the logs know of every failure of the work that has been submitted.
  static bool AnyLaunchIsOpen();
  // Closes the entries whose receipts have arrived. CUDA must not have shut down.
  static void SettleAll() noexcept;
  // Closes the rest, whose receipts will never come.
  void Abandon() noexcept;

  // Only the queue's submitter calls the methods below.

  Place End() { return {shared_from_this(), numbers_}; }
  // Whether a failure before the place may be still unknown.
  static bool IsInDoubt(const Place& place);

  // For work that writes `outputs`. If an open entry may spoil it, gives the `sound` of its guard.
  // Ask the log only afterwards, so that one of the two covers every failure.
  std::optional<uint64_t> Follow(const Ticket& ticket, std::span<const AddressRange> outputs);

  // Each opens an entry, and completes `order`, which the caller must queue or cancel.
  void OpenLaunch(CheckedLaunch launch, const Ticket& ticket, std::span<const AddressRange> outputs,
                  std::shared_ptr<Receipt> receipt, ReceiptOrder* order);
  // False if the place is no longer in doubt. There is no entry then.
  bool OpenWait(const Place& place, const FailureMark& awaited, const Ticket& ticket,
                std::shared_ptr<Receipt> receipt, ReceiptOrder* order);
  // For an order that could not be queued.
  static void Cancel(const ReceiptOrder& order);

 private:
  struct Output {
    Ticket ticket;
    AddressRange range;
  };
  struct Wait {
    Ledger* waiter;
    uint64_t number;
    Ticket ticket;
    Place place;
    FailureMark awaited;
    std::shared_ptr<Receipt> receipt;  // of the place, which the wait's kernel reads
  };
  struct Entry {
    uint64_t number = 0;
    std::shared_ptr<Receipt> receipt;
    std::optional<std::list<Wait>::iterator> wait;
    CheckedLaunch launch;  // unless it is a wait
    uint64_t position = 0;
    std::vector<Output> outputs;  // its own, and those of the work up to the next entry
  };
  struct Shared;

  static Shared& All();
  static void SpreadFailures();

  bool HasOpen(uint64_t number) const;
  uint64_t Sound() const;
  void Open(std::list<Entry>& entry, ReceiptOrder* order);
  void Settle(uint64_t last);
  void ReadReceipt(const Entry& entry);
  void CloseFront();

  FailureLog& failures_;
  uint64_t numbers_ = 0;
  std::list<Entry> entries_;
  // The latest open wait that is known to inherit a failure. The log speaks for it from then on,
  // since the GPU cannot know when the program has been told.
  uint64_t failed_wait_ = 0;
};

}  // namespace foothill::cuda
