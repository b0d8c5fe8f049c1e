// Where a job listens, and strangers that connect to those ports. This program replaces listen(2),
// so a stranger comes to the library's own socket before any rank can.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <mutex>
#include <random>
#include <string>
#include <vector>

#include "job.h"

namespace foothill::test {
namespace {

std::mutex listeners_mutex;
std::vector<sockaddr_in> listeners;
// It gets each listener of this process, and its number from 0.
std::function<void(const sockaddr_in&, size_t)> on_listen;

void NoteListener(int descriptor) {
  sockaddr_in address = {};
  socklen_t size = sizeof address;
  getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
  const std::lock_guard lock(listeners_mutex);
  listeners.push_back(address);
  if (on_listen) on_listen(address, listeners.size() - 1);
}

int CountOpenListeners() {
  int count = 0;
  for (int descriptor = 0; descriptor < 1024; ++descriptor) {
    int listens = 0;
    socklen_t size = sizeof listens;
    count +=
        getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) == 0 && listens != 0;
  }
  return count;
}

enum Manner { kSilent, kCloses, kSendsZeros, kSendsNoise, kMannerCount };

// The connection stays open until the process ends, unless its manner is to close.
void Intrude(const sockaddr_in& address, int manner) {
  const int stranger = socket(AF_INET, SOCK_STREAM, 0);
  ASSERT_EQ(connect(stranger, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  Bytes bytes(4096);
  if (manner == kSendsNoise) std::generate(bytes.begin(), bytes.end(), std::mt19937(1));
  if (manner >= kSendsZeros) send(stranger, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (manner == kCloses) close(stranger);
}

void ExpectListenersOn(Environment environment, const char* expected) {
  Job{3, environment}.Run([&](Rank& self) {
    self.ExpectWorking();
    const std::lock_guard lock(listeners_mutex);
    EXPECT_GE(listeners.size(), self.rank == 0 ? 3 : 2);
    for (size_t i = 0; i < listeners.size(); ++i) {
      EXPECT_EQ(listeners[i].sin_family, AF_INET);
      EXPECT_STREQ(inet_ntoa(listeners[i].sin_addr),
                   self.rank == 0 && i == 0 ? expected : "127.0.0.1");
    }
    EXPECT_EQ(CountOpenListeners(), 0);
  });
}

TEST(Listeners, AreOnLoopbackForOneMachineAndClosedOnceTheJobRuns) {
  ExpectListenersOn({}, "127.0.0.1");
  ExpectListenersOn({{"WORLD_SIZE", "3"}, {"LOCAL_WORLD_SIZE", "3"}, {"MASTER_ADDR", ""}},
                    "127.0.0.1");
  ExpectListenersOn({{"FOOTHILL_HCCL_ADDRESS", " 127.0.0.2\r\n"}}, "127.0.0.2");
}

TEST(Listeners, NeedARouteToTheMasterForSeveralMachines) {
  InNewProcess({{"WORLD_SIZE", "4"}, {"LOCAL_WORLD_SIZE", "2"}, {"MASTER_ADDR", ""}}, [] {
    HcclRootInfo root;
    EXPECT_REFUSED(HcclGetRootInfo(&root), HCCL_E_PARA, "MASTER_ADDR", "FOOTHILL_HCCL_ADDRESS");
  });
}

TEST(Strangers, AtTheRootDelayNobody) {
  const auto crowd = [](uint32_t rank) {
    on_listen = [rank](const sockaddr_in& address, size_t number) {
      for (int i = 0; rank == 0 && number == 0 && i < 120; ++i)
        Intrude(address, i < 100 ? kSilent : i % kMannerCount);
    };
  };
  Job{.size = 3, .prepare = crowd}.Run([](Rank& self) { self.ExpectWorking(); });
}

TEST(Strangers, CannotJoinWithAnotherToken) {
  Job{.size = 2, .joins = false}.Run([](Rank& self) {
    if (self.rank == 1) {
      constexpr size_t kInToken = 40;
      HcclRootInfo forged = self.Root();
      forged.internal[kInToken] ^= 1;
      EXPECT_REFUSED(HcclCommInitRootInfo(2, &forged, 1, &self.comm), HCCL_E_REMOTE,
                     "does not accept the token");
    }
    ASSERT_OK(self.Join());
    self.ExpectWorking();
  });
}

class StrangerAtAPair : public testing::TestWithParam<int> {};

TEST_P(StrangerAtAPair, OnlyForcesAnotherAttempt) {
  const auto intrude = [](uint32_t rank) {
    on_listen = [rank](const sockaddr_in& address, size_t number) {
      if (number == (rank == 0 ? 1 : 0)) Intrude(address, GetParam());
    };
  };
  Job{.size = 2, .prepare = intrude}.Run([](Rank& self) {
    self.ExpectWorking();
    const std::lock_guard lock(listeners_mutex);
    EXPECT_GE(listeners.size(), self.rank == 0 ? 3 : 2);
  });
}

INSTANTIATE_TEST_SUITE_P(Manners, StrangerAtAPair, testing::Range<int>(0, kMannerCount));

}  // namespace
}  // namespace foothill::test

extern "C" int listen(int descriptor, int backlog) noexcept {
  const auto result = static_cast<int>(syscall(SYS_listen, descriptor, backlog));
  if (result == 0) foothill::test::NoteListener(descriptor);
  return result;
}
