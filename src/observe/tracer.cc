#include "observe/tracer.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "runtime/device.h"
#include "runtime/stream.h"

namespace foothill::observe {
namespace {

// Above every real process and thread id.
constexpr int64_t kFirstDeviceId = int64_t{1} << 23;
constexpr int64_t kFirstStreamId = int64_t{1} << 24;

std::chrono::steady_clock::time_point Now() { return std::chrono::steady_clock::now(); }

std::string Microseconds(std::chrono::nanoseconds span) {
  const std::string fraction = std::to_string(1000 + span.count() % 1000);
  return std::to_string(span.count() / 1000) + '.' + fraction.substr(1);
}

std::string NameOf(Call call) { return std::string(call.stem) + call.suffix; }

std::string List(const Shape& numbers) {
  std::string text;
  for (int axis = 0; axis < numbers.rank; ++axis) {
    text += (axis > 0 ? "," : "") + std::to_string(numbers[axis]);
  }
  return '[' + text + ']';
}

// An axis that is broadcast counts once.
int64_t BytesOf(const Plan& plan, const std::vector<View>& views) {
  int64_t total = 0;
  for (const View& view : views) {
    if (!plan.TouchesArgument(view)) continue;
    uint64_t bytes = SizeOf(view.dtype);
    for (int axis = 0; axis < view.shape.rank; ++axis) {
      if (view.strides[axis] != 0) bytes *= view.shape[axis];
    }
    total += static_cast<int64_t>(bytes);
  }
  return total;
}

std::string DescribeTensor(const View& view) {
  if (!view.Given()) return "null";
  return Concat(R"({"dtype":")", view.dtype, R"(","shape":)", List(view.shape), R"(,"strides":)",
                List({view.shape.rank, view.strides}), '}');
}

// A member, with a comma after it, for each tensor parameter that was given. A list is an array.
std::string DescribeArguments(const Plan& plan) {
  std::string members;
  for (auto view = plan.arguments.begin(); view != plan.arguments.end();) {
    const std::string_view name(view->name, std::strcspn(view->name, "["));
    if (view->name[name.size()] == '[') {
      const std::string_view prefix(view->name, name.size() + 1);
      std::string items;
      for (; view != plan.arguments.end() && std::string_view(view->name).starts_with(prefix);
           ++view) {
        items += (items.empty() ? "" : ",") + DescribeTensor(*view);
      }
      members += Concat('"', name, "\":[", items, "],");
    } else {
      if (view->Given()) members += Concat('"', name, "\":", DescribeTensor(*view), ',');
      ++view;
    }
  }
  return members;
}

std::string DescribeLaunch(const Plan& plan) {
  int64_t read = 0;
  int64_t written = 0;
  for (const Step& step : plan.steps) {
    // Of a table, an index picks as much as the other side has.
    std::vector<View> inputs = step.inputs;
    std::vector<View> outputs = step.outputs;
    if (step.traits().reads_part) inputs[0].shape = outputs[0].shape;
    if (step.traits().writes_part) outputs[0].shape = inputs[0].shape;
    read += BytesOf(plan, inputs);
    written += BytesOf(plan, outputs);
  }
  return Concat(R"("cat":"operator","name":")", plan.name, R"(","args":{)", DescribeArguments(plan),
                plan.traced_values, R"("bytes_read":)", read, R"(,"bytes_written":)", written,
                R"(,"bytes":)", read + written, R"(,"workspace_bytes":)",
                plan.AskedWorkspaceBytes(), '}');
}

std::string DescribeCollective(const CollectiveCall& call) {
  size_t read = 0;
  size_t written = 0;
  for (const CollectiveCall::Operand& operand : call.operands) {
    (operand.use == CollectiveCall::Operand::Use::kWritten ? written : read) +=
        operand.range.size();
  }
  return Concat(R"("cat":"collective","name":")", call.name, R"(","args":{)", call.traced_values,
                R"("bytes_read":)", read, R"(,"bytes_written":)", written, '}');
}

}  // namespace

void Tracer::Failed(aclError code, const char* message) {
  file_.Append(Concat(R"({"ph":"i","cat":"error","name":"error",)", ThreadTrack(), Stamp(Now()),
                      R"(,"args":{"code":)", code, R"(,"message":)", Quote(message), "}}"));
}

void Tracer::Returned(const CallScope& call) {
  const std::string event =
      Slice(R"("cat":"call","name":")" + NameOf(call.call()) + "\"," + ThreadTrack(), call.start(),
            Now());
  // A process that only asks questions, as `foothill info` does, must not replace a trace.
  if (std::strstr(call.call().stem, "Get") != nullptr) return file_.AppendMinor(event);
  file_.Append(event);
}

void Tracer::Counted(int device, int64_t bytes) {
  const std::lock_guard lock(mutex_);
  const std::string track = DeviceTrack(device);
  file_.Append(Concat(R"({"ph":"C","name":"memory",)", track, Stamp(Now()), R"(,"args":{"bytes":)",
                      memory_[device] += bytes, "}}"));
}

void Tracer::Submitting(const Submission& submission, Instrumentation* instrumentation) {
  const std::string what = Describe(submission.command);
  if (what.empty()) return;
  const Stream* stream = submission.origin.stream;
  const std::string caller = ThreadTrack();
  const std::string track = stream != nullptr ? StreamTrack(*stream) : caller;

  // An arrow leads from the call to its work.
  std::string flow;
  if (stream != nullptr) {
    flow = R"("cat":"submit","name":"submit","id":)" + std::to_string(++flows_) + ',';
    file_.Append(R"({"ph":"s",)" + flow + caller + Stamp(Now()) + '}');
    flow += track;
  }
  const auto start = std::make_shared<Time>(Now());
  const bool waits = AwaitedGate(submission.command) != nullptr;
  const auto duration =
      waits ? nullptr : std::make_shared<std::optional<std::chrono::nanoseconds>>();
  instrumentation->before.emplace_back(Notify{[start] { *start = Now(); }, !waits, duration});
  const auto write = [this, start, duration, members = what + ',' + track, flow] {
    const Time now = Now();
    const bool is_measured = duration && duration->has_value();
    file_.Append(Slice(members, *start, is_measured ? std::min(now, *start + **duration) : now));
    if (!flow.empty()) file_.Append(R"({"ph":"f","bp":"e",)" + flow + Stamp(*start) + '}');
  };
  // Ahead of any other observer's commands, so that those are not timed.
  instrumentation->after.emplace(instrumentation->after.begin(),
                                 Notify{[this, write] { Guard(write); }, false, duration});
}

void Tracer::Ended(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  named_streams_.erase(stream.id());
}

std::string Tracer::ThreadTrack() {
  static thread_local pid_t named = 0;  // a fork's thread has a new id
  const pid_t thread = gettid();
  std::string track =
      R"("pid":)" + std::to_string(getpid()) + R"(,"tid":)" + std::to_string(thread) + ',';
  if (std::exchange(named, thread) != thread) {
    std::array<char, 16> name{};
    pthread_getname_np(pthread_self(), name.data(), name.size());
    Name("thread_name", track, name.data());
  }
  return track;
}

std::string Tracer::StreamTrack(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  std::string track = DeviceTrack(stream.device()) + R"("tid":)" +
                      std::to_string(kFirstStreamId + stream.id()) + ',';
  if (named_streams_.insert(stream.id()).second) {
    Name("thread_name", track,
         stream.leader() != nullptr ? Concat("stream ", stream.id()) : "null stream");
  }
  return track;
}

// It needs the lock.
std::string Tracer::DeviceTrack(int device) {
  std::string track = R"("pid":)" + std::to_string(kFirstDeviceId + device) + ',';
  if (memory_.try_emplace(device).second) Name("process_name", track, Concat("device ", device));
  return track;
}

std::string Tracer::Stamp(Time time) const { return R"("ts":)" + Microseconds(time - start_); }

// Empty for a command that is not shown.
std::string Tracer::Describe(const Command& command) const {
  const auto side = [&](const void* address) -> std::string {
    const std::optional<Allocation> block = blocks_.Find(address);
    return block && block->device != nullptr ? Concat("device ", block->device->id()) : "host";
  };
  if (const auto* launch = std::get_if<Launch>(&command)) return DescribeLaunch(*launch->plan);
  if (const auto* collective = std::get_if<Collective>(&command)) {
    return DescribeCollective(*collective->call);
  }
  if (const auto* copy = std::get_if<CopyBytes>(&command)) {
    return Concat(R"("cat":"copy","name":"copy )", side(copy->from), " to ", side(copy->to),
                  R"(","args":{"bytes":)", copy->Bytes(), R"(,"rows":)", copy->rows, '}');
  }
  if (const auto* fill = std::get_if<FillBytes>(&command)) {
    return Concat(R"("cat":"fill","name":"fill )", side(fill->to), R"(","args":{"bytes":)",
                  fill->count, R"(,"value":)", int{fill->value}, '}');
  }
  if (const auto* wait = std::get_if<Wait>(&command)) {
    return Concat(R"("cat":"wait","name":"wait for )", wait->gate->thread ? "callback" : "event",
                  '"');
  }
  return std::holds_alternative<Record>(command) ? R"("cat":"record","name":"record")" : "";
}

void Tracer::Name(const char* what, const std::string& track, const std::string& name) {
  file_.AppendMinor(
      Concat(R"({"ph":"M","name":")", what, "\",", track, R"("args":{"name":)", Quote(name), "}}"));
}

std::string Tracer::Slice(const std::string& members, Time start, Time end) const {
  return R"({"ph":"X",)" + members + Stamp(start) + R"(,"dur":)" + Microseconds(end - start) + '}';
}

}  // namespace foothill::observe
