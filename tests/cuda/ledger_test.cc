// The ledger alone. The tests write the receipts, as a GPU would.

#include "cuda/ledger.h"

#include <gtest/gtest.h>

namespace foothill::cuda {
namespace {

class LedgerTest : public testing::Test {
 protected:
  // The count that a launch gets from a receipt which says 5, or -1 if it gets none.
  int64_t CountAfter(uint64_t last_failed, std::optional<uint64_t> sound) {
    const auto count = std::make_shared<int64_t>(-1);
    ReceiptOrder order = {};
    ledger_->OpenLaunch({"a launch", count, sound}, log_.CommandTicket(), {},
                        std::make_shared<Receipt>(), &order);
    order.receipt->findings = {last_failed, {.argument = "index"}, 5, 0, 0};
    Ledger::SettleAll();
    EXPECT_EQ(*count, -1);
    order.receipt->done = 1;
    Ledger::SettleAll();
    EXPECT_FALSE(Ledger::AnyIsOpen());
    return *count;
  }

  std::atomic<bool> any_failed_{false};
  FailureLog log_{&any_failed_};
  const std::shared_ptr<Ledger> ledger_ = std::make_shared<Ledger>(log_);
};

TEST_F(LedgerTest, OnlyALaunchThatHasRunGetsItsCount) {
  EXPECT_EQ(CountAfter(0, std::nullopt), 5);
  EXPECT_FALSE(any_failed_);
  EXPECT_EQ(CountAfter(2, std::nullopt), -1);  // it fails
  EXPECT_TRUE(any_failed_);
  EXPECT_EQ(CountAfter(2, 1), -1);            // its guard stops it
  EXPECT_EQ(CountAfter(2, std::nullopt), 5);  // its stream does not stop
  EXPECT_EQ(CountAfter(2, 2), 5);             // the failure was reported
}

}  // namespace
}  // namespace foothill::cuda
