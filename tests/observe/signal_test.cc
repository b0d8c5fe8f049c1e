// Strict mode's handler of SIGSEGV, beside the program's own.
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "fixture.h"

namespace foothill::test {
namespace {

using testing::ExitedWithCode;
using testing::KilledBySignal;
using Action = struct sigaction;

constexpr int kHandled = 42;

Action Install(void (*handler)(int, siginfo_t*, void*), unsigned flags = 0) {
  Action action = {};
  Action old = {};
  action.sa_sigaction = handler;
  action.sa_flags = static_cast<int>(SA_SIGINFO | flags);
  sigaddset(&action.sa_mask, SIGUSR1);
  sigaction(SIGSEGV, &action, &old);
  return old;
}

void Exit(int /*number*/, siginfo_t* /*info*/, void* /*context*/) { _exit(kHandled); }

void Touch(void* address) { *static_cast<volatile char*>(address) = 1; }

void* DeviceMemory() {
  void* address = nullptr;
  aclrtSetDevice(0);
  aclrtMalloc(&address, 16, ACL_MEM_MALLOC_HUGE_FIRST);
  return address;
}

void* ClosedPage() { return mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

// NOLINTNEXTLINE(misc-no-recursion): it is to overflow the stack
int Descend(const volatile char* above) {
  const volatile char room[512] = {*above};
  return room[0] == 0 ? Descend(room) + room[1] : 0;
}

class SignalTest : public testing::Test {
 protected:
  void SetUp() override {
    if (*EMULATOR != 0) GTEST_SKIP() << "a death test cannot start the emulator";
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    ASSERT_STREQ(std::getenv("FOOTHILL_CHECK"), "strict");
  }
};

TEST_F(SignalTest, WithoutAHandlerAFaultOfTheProgramsKillsIt) {
  const auto start = [] {
    signal(SIGSEGV, SIG_DFL);  // a sanitizer has one
    DeviceMemory();
  };
  EXPECT_EXIT((start(), Touch(ClosedPage())), KilledBySignal(SIGSEGV), "^$");
  EXPECT_EXIT((start(), raise(SIGSEGV)), KilledBySignal(SIGSEGV), "^$");
}

TEST_F(SignalTest, AHandlerGetsTheProgramsFaultsAndNotOurs) {
  for (const bool installs_first : {true, false}) {
    const auto start = [installs_first] {
      if (!installs_first) DeviceMemory();
      Install(Exit);
      return DeviceMemory();
    };
    EXPECT_EXIT((start(), Touch(ClosedPage())), ExitedWithCode(kHandled), "^$");
    EXPECT_EXIT((start(), raise(SIGSEGV)), ExitedWithCode(kHandled), "^$");
    EXPECT_EXIT(Touch(start()), ExitedWithCode(66), "host-access");
  }
}

TEST_F(SignalTest, AHandlerKeepsItsMaskAndMayMendTheFault) {
  const auto run = [] {
    Install([](int, siginfo_t* info, void*) {
      sigset_t blocked;
      pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
      if (sigismember(&blocked, SIGUSR1) != 1) _exit(1);
      mprotect(info->si_addr, 1, PROT_READ | PROT_WRITE);
    });
    void* memory = DeviceMemory();
    Touch(ClosedPage());
    Touch(ClosedPage());
    Touch(memory);
  };
  EXPECT_EXIT(run(), ExitedWithCode(66), "host-access");
}

TEST_F(SignalTest, AHandlerThatRunsOnceStillDoes) {
  const auto run = [] {
    Install([](int, siginfo_t*, void*) { static_cast<void>(!write(2, "x", 1)); }, SA_RESETHAND);
    DeviceMemory();
    Touch(ClosedPage());
  };
  EXPECT_EXIT(run(), KilledBySignal(SIGSEGV), "^x$");
}

TEST_F(SignalTest, AHandlerMayPassTheSignalToTheOneThatItReplaced) {
  static Action old;
  const auto run = [] {
    Install(Exit);
    DeviceMemory();
    old = Install([](int number, siginfo_t* info, void* context) {
      static_cast<void>(!write(2, "x", 1));
      old.sa_sigaction(number, info, context);
    });
    DeviceMemory();
    Touch(ClosedPage());
  };
  EXPECT_EXIT(run(), ExitedWithCode(kHandled), "^x$");
}

TEST_F(SignalTest, OurHandlerMayBeSavedWithSignal) {
  static sighandler_t old = nullptr;
  const auto put_back = [] {
    void* memory = DeviceMemory();
    signal(SIGSEGV, signal(SIGSEGV, SIG_DFL));
    Touch(memory);
  };
  EXPECT_EXIT(put_back(), ExitedWithCode(66), "host-access");
  const auto pass_on = [] {
    Install(Exit);
    DeviceMemory();
    old = signal(SIGSEGV, [](int number) { old(number); });
    DeviceMemory();
    Touch(ClosedPage());
  };
  EXPECT_EXIT(pass_on(), ExitedWithCode(kHandled), "^$");
}

TEST_F(SignalTest, RegisteredMemoryThatIsReadOnlyStaysSo) {
  const auto run = [] {
    const size_t page = sysconf(_SC_PAGESIZE);
    Install(Exit);
    DeviceMemory();
    const Buffer device(page);
    void* host = mmap(nullptr, page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    aclrtHostRegister(host, page, ACL_HOST_REGISTER_MAPPED, &host);
    aclrtMemcpyAsync(device.get(), page, host, page, ACL_MEMCPY_HOST_TO_DEVICE, nullptr);
    aclrtSynchronizeStream(nullptr);
    Touch(host);
  };
  EXPECT_EXIT(run(), ExitedWithCode(kHandled), "^$");
}

TEST_F(SignalTest, TheProcessEndsAlthoughAThreadHoldsAFile) {
  const auto run = [] {
    std::atomic<bool> holds = false;
    std::thread([&] {
      flockfile(stdin);
      holds = true;
      pause();
    }).detach();
    while (!holds) std::this_thread::yield();
    Touch(DeviceMemory());
  };
  EXPECT_EXIT(run(), ExitedWithCode(66), "host-access");
}

TEST_F(SignalTest, ASmallSignalStackServesBoth) {
  const auto start = [] {
    const size_t bytes = 2 * SIGSTKSZ;
    auto* const guard = static_cast<char*>(
        mmap(nullptr, 65536 + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    const stack_t stack = {guard + 65536, 0, bytes};
    mprotect(stack.ss_sp, bytes, PROT_READ | PROT_WRITE);
    sigaltstack(&stack, nullptr);
    Install(Exit, SA_ONSTACK);
    return DeviceMemory();
  };
  EXPECT_EXIT((start(), Descend("")), ExitedWithCode(kHandled), "^$");
  EXPECT_EXIT(Touch(start()), ExitedWithCode(66), "host-access");
}

TEST_F(SignalTest, AReadBeforeAnAllocationHintsAtFree) {
  EXPECT_EXIT(Touch(static_cast<char*>(DeviceMemory()) - 8), ExitedWithCode(66),
              "8 bytes before allocation 1.*call aclrtFree");
}

TEST_F(SignalTest, AForkedChildMayReadPinnedMemory) {
  const auto run = [] {
    void* device = DeviceMemory();
    void* pinned = nullptr;
    aclrtMallocHost(&pinned, 16);
    aclrtMemset(device, 16, kHandled, 16);
    aclrtMemcpyAsync(pinned, 16, device, 16, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
    aclrtMemset(DeviceMemory(), 16, 0, 16);  // waits, although the program may not count on that
    if (fork() == 0) _exit(*static_cast<char*>(pinned));
    int status = 0;
    wait(&status);
    _exit(WEXITSTATUS(status));
  };
  EXPECT_EXIT(run(), ExitedWithCode(kHandled), "^$");
}

}  // namespace
}  // namespace foothill::test
