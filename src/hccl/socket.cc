#include "hccl/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <memory>
#include <mutex>
#include <new>
#include <set>

#include "hccl/errors.h"
#include "runtime/no_destructor.h"

namespace foothill::hccl {
namespace {

struct OpenSockets {
  static OpenSockets& Get() { return NoDestructor<OpenSockets>(); }

  OpenSockets() {
    const auto close_all = [] {
      for (const int descriptor : std::exchange(Get().descriptors, {})) close(descriptor);
      Get().mutex.unlock();
    };
    if (pthread_atfork([] { Get().mutex.lock(); }, [] { Get().mutex.unlock(); }, close_all) != 0) {
      throw std::bad_alloc();
    }
  }

  std::mutex mutex;
  std::set<int> descriptors;
};

Status SystemError(int error = errno) { return {kPeerLost, std::strerror(error)}; }

// Calls use(address) for each address of the host, until one succeeds.
template <class Use>
Status ForEachAddress(const Endpoint& host, const Use& use) {
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  const std::string port = std::to_string(host.port);
  if (const int error = getaddrinfo(host.address.c_str(), port.c_str(), &hints, &first)) {
    return {kPeerLost, gai_strerror(error)};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> list(first, freeaddrinfo);
  Status status;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    status = use(*each);
    if (status.ok()) break;
  }
  return status;
}

Endpoint EndpointOf(int descriptor) {
  sockaddr_storage storage = {};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getsockname(descriptor, address, &size);
  getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), static_cast<uint16_t>(std::atoi(port.data()))};
}

// The address of a datagram socket, once `call` has bound or connected it to the host.
Status Probe(const Endpoint& host, int (*call)(int, const sockaddr*, socklen_t), std::string* own) {
  return ForEachAddress(host, [&](const addrinfo& address) {
    const int probe = socket(address.ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0) return SystemError();
    Status status =
        call(probe, address.ai_addr, address.ai_addrlen) == 0 ? Status() : SystemError();
    if (status.ok()) *own = EndpointOf(probe).address;
    close(probe);
    return status;
  });
}

int OpenStream(const addrinfo& address) {
  return socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

// The error with which a connection has failed, or 0.
int AwaitConnection(int descriptor, Clock::time_point deadline) {
  pollfd wait = {descriptor, POLLOUT, 0};
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return ETIMEDOUT;
    poll(&wait, 1, static_cast<int>(std::min<int64_t>(left, INT_MAX)));
  } while (wait.revents == 0);
  int error = 0;
  socklen_t size = sizeof error;
  return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? error : errno;
}

}  // namespace

// Under the lock, so that no fork comes between the opening and the listing.
template <class Open>
Socket Socket::Make(const Open& open) {
  Socket socket;
  OpenSockets& all = OpenSockets::Get();
  const std::lock_guard lock(all.mutex);
  socket.descriptor_ = open();
  if (!socket.is_open()) return socket;
  all.descriptors.insert(socket.descriptor_);
  const int on = 1;
  setsockopt(socket.descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return socket;
}

Socket::~Socket() {
  if (!is_open()) return;
  OpenSockets& all = OpenSockets::Get();
  const std::lock_guard lock(all.mutex);
  all.descriptors.erase(descriptor_);
  close(descriptor_);
}

Status Socket::Listen(const std::string& address, Socket* socket) {
  return ForEachAddress({address}, [&](const addrinfo& found) {
    *socket = Make([&] { return OpenStream(found); });
    const bool listens = socket->is_open() &&
                         bind(socket->descriptor_, found.ai_addr, found.ai_addrlen) == 0 &&
                         listen(socket->descriptor_, SOMAXCONN) == 0;
    return listens ? Status() : SystemError();
  });
}

Status Socket::Connect(const Endpoint& endpoint, Clock::time_point deadline, Socket* socket) {
  return ForEachAddress(endpoint, [&](const addrinfo& found) {
    *socket = Make([&] { return OpenStream(found); });
    if (!socket->is_open()) return SystemError();
    if (connect(socket->descriptor_, found.ai_addr, found.ai_addrlen) == 0) return Status();
    const int error = errno == EINPROGRESS ? AwaitConnection(socket->descriptor_, deadline) : errno;
    return error == 0 ? Status() : SystemError(error);
  });
}

Status Socket::Accept(Socket* socket) const {
  *socket =
      Make([this] { return accept4(descriptor_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC); });
  // Any other error belongs to the connection that was waiting.
  return !socket->is_open() && (errno == EMFILE || errno == ENFILE) ? SystemError() : Status();
}

Endpoint Socket::LocalEndpoint() const { return EndpointOf(descriptor_); }

bool Socket::Read(std::string& bytes, size_t most) const {
  std::array<char, 16384> buffer;
  while (most > 0) {
    const ssize_t count = recv(descriptor_, buffer.data(), std::min(most, buffer.size()), 0);
    if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR);
    bytes.append(buffer.data(), count);
    most -= count;
  }
  return true;
}

// A connection that has failed may still have last words to read, so that is left for Read to find.
void Socket::Write(std::string& bytes) const {
  const ssize_t count = send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count >= 0) {
    bytes.erase(0, count);
  } else if (errno != EAGAIN && errno != EINTR) {
    bytes.clear();
  }
}

Status FindOwnAddress(const std::string& host, std::string* address) {
  FOOTHILL_TRY(Probe({host}, bind, address));
  if (*address != "0.0.0.0" && *address != "::") return {};
  return {ACL_ERROR_INVALID_PARAM, "other ranks cannot connect to one that stands for all"};
}

Status FindRouteTo(const std::string& host, std::string* address) {
  constexpr uint16_t kAnyPort = 9;
  return Probe({host, kAnyPort}, connect, address);
}

}  // namespace foothill::hccl
