#include "harness/verify.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "harness/call.h"
#include "harness/device_arguments.h"

namespace foothill::test {
namespace {

bool IsSpecified(const Case& c, const Argument& a) {
  return a.IsWritten() && a.given && !a.unchecked && !c.fails_at_the_wait;
}

Outputs OutputsOf(Case c) {
  Outputs outputs;
  for (Argument& a : c.arguments) {
    if (IsSpecified(c, a)) outputs.push_back(std::move(a.after));
  }
  return outputs;
}

void RunOnDevice(Case& c) {
  DeviceArguments memory(c);
  const std::vector<Shape> shapes = Launch(c, memory.addresses());
  auto shape = shapes.begin();
  for (Argument* tensor : c.Tensors()) {
    if (tensor->resized) tensor->found_shape = *shape++;
  }
  memory.TakeOutputs();
}

// Runs the row's body again, this time to its end.
void CompareWithReference(Case& c) {
  if (c.fails_at_the_wait) return;
  Arguments results = std::exchange(c.arguments, {});
  for (Argument& a : results) a.checked.assign(a.after.size(), 0);
  c.traits = {};
  try {
    Call call(c, &results);
    c.row->body(call);
  } catch (const std::runtime_error& error) {
    Fail(c, error.what());
  }
  for (const Argument& a : c.arguments) {
    if (IsSpecified(c, a) && std::count(a.checked.begin(), a.checked.end(), 0) > 0) {
      Fail(c, std::string("the row did not check every element of ") + a.name);
    }
  }
}

}  // namespace

Outputs Execute(Case c) {
  RunOnDevice(c);
  return OutputsOf(std::move(c));
}

Outputs Verify(Case c) {
  RunOnDevice(c);
  CompareWithReference(c);
  return OutputsOf(std::move(c));
}

void VerifyGives(const Case& c, const std::vector<Real>& values, double relative_error) {
  const Outputs outputs = Verify(c);
  const Array& found = outputs[0];
  const int64_t count = found.size();
  if (count < std::ssize(values)) Fail(c, "the output is shorter than the list of values");
  for (int64_t i = 0; i < count; ++i) {
    const Real value = values[std::min<size_t>(i, values.size() - 1)];
    const Bounded right = {value, relative_error * std::fabs(static_cast<double>(value))};
    if (Matches(found[i], right, found.dtype())) continue;
    Fail(c, "element " + std::to_string(i) + Mismatch(found[i], right));
  }
}

void VerifyRepeated(Case period, int64_t length) {
  Case whole = period;
  for (Argument* tensor : whole.Tensors()) tensor->shape[0] = length;
  const auto start = [](const View& view) { return kGuard + view.offset * SizeOf(view.dtype); };
  const auto bytes = [](const View& view) { return Count(view.shape) * SizeOf(view.dtype); };

  const DeviceArguments first(period);
  const std::vector<int64_t> sizes = BufferSizes(whole);
  std::deque<DeviceBuffer> buffers(sizes.begin(), sizes.end());
  for (const Argument* in : period.Tensors()) {
    if (!in->IsRead()) continue;
    DeviceBuffer& buffer = buffers[in->buffer];
    const int64_t at = start(*in);
    Must(aclrtMemcpy(buffer.data() + at, bytes(*in), first.addresses()[in->buffer] + at - kGuard,
                     bytes(*in), ACL_MEMCPY_DEVICE_TO_DEVICE));
    buffer.Repeat(at, at + bytes(*in) / in->shape[0] * length, bytes(*in));
  }
  Launch(whole, AddressesOf(buffers));

  View view = period.last_tensor().WithAxesLast(period.last_tensor().axes);
  const DeviceBuffer& output = buffers[view.buffer];
  const int64_t begin = start(view);
  const int64_t end = begin + bytes(whole.last_tensor());
  if (!output.IsPoison(0, begin) || !output.IsPoison(end, kGuard)) {
    Fail(whole, "a byte beside the output was written");
  }
  view.offset = 0;
  // A short last period leaves the rest of the one before it in place.
  Bytes window(bytes(view));
  Bytes verified;
  for (int64_t at = begin; at < end; at += bytes(view)) {
    output.Read(at, window.data(), std::min(bytes(view), end - at));
    if (window == verified) continue;
    period.last_tensor().after = Gather(view, window.data());
    try {
      CompareWithReference(period);
    } catch (const std::runtime_error& error) {
      Fail(whole, error.what() + ("\nrepeated at byte " + std::to_string(at - begin)));
    }
    verified = window;
  }
}

}  // namespace foothill::test
