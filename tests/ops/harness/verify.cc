#include "harness/verify.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <sstream>
#include <string>

#include "harness/device.h"

namespace foothill::test {
namespace {

// Host copies of the buffers of a case. Each starts with a guard.
using Memory = std::vector<Bytes>;

std::vector<size_t> Tensors(const Case& c, bool (Parameter::*wanted)() const) {
  std::vector<size_t> indices;
  for (size_t i = 0; i < c.views.size(); ++i) {
    if ((c.op->tensors[i].*wanted)()) indices.push_back(i);
  }
  return indices;
}

std::vector<size_t> InputsOf(const Case& c) { return Tensors(c, &Parameter::Read); }
std::vector<size_t> OutputsOf(const Case& c) { return Tensors(c, &Parameter::Written); }

// A buffer that is only read ends with its last element, so that a sanitizer sees a read past it.
std::vector<int64_t> BufferSizes(const Case& c) {
  std::vector<int64_t> sizes(c.views.size(), kGuard);
  for (size_t i = 0; i < c.views.size(); ++i) {
    const int64_t end = kGuard + c.views[i].Reach() + (c.op->tensors[i].Written() ? kGuard : 0);
    sizes[c.views[i].buffer] = std::max(sizes[c.views[i].buffer], end);
  }
  return sizes;
}

Array Generate(const Case& c, size_t tensor) {
  const View& view = c.views[tensor];
  Array elements(view.dtype, Count(view.shape));
  const int64_t count = elements.size();
  Draw draw{Rng(Rng(c.seed + tensor).Bits()), view.dtype, c.op->HasDim() ? c.SliceLength() : count};
  for (int64_t done = 0; done < count; ++draw.slice) {
    for (draw.index = 0; draw.index < draw.length; ++draw.index) {
      elements.Set(done++, c.data[tensor].draw(draw));
    }
  }
  return elements;
}

Memory Prepare(const Case& c) {
  Memory memory;
  for (const int64_t size : BufferSizes(c)) memory.emplace_back(size, kPoison);
  for (const size_t i : InputsOf(c)) {
    Scatter(Generate(c, i), c.BySlices(i), memory[c.views[i].buffer].data() + kGuard);
  }
  return memory;
}

Array Read(const Memory& memory, const View& view) {
  return Gather(view, memory[view.buffer].data() + kGuard);
}

std::vector<uint8_t*> Addresses(const std::deque<DeviceBuffer>& buffers) {
  std::vector<uint8_t*> addresses;
  addresses.reserve(buffers.size());
  for (const DeviceBuffer& buffer : buffers) addresses.push_back(buffer.data() + kGuard);
  return addresses;
}

// Reads the outputs from `after`, and checks that it equals `before` everywhere else.
Outputs TakeOutputs(const Case& c, const Memory& before, Memory after) {
  Outputs outputs;
  for (const size_t i : OutputsOf(c)) {
    const View& view = c.views[i];
    outputs.push_back(Read(after, c.BySlices(i)));
    Scatter(Read(before, view), view, after[view.buffer].data() + kGuard);
  }
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == after[i]) continue;
    const auto stray = std::mismatch(before[i].begin(), before[i].end(), after[i].begin()).first;
    Fail(c, "byte " + std::to_string(stray - before[i].begin() - kGuard) + " of buffer " +
                std::to_string(i) + " was written, and belongs to no output");
  }
  return outputs;
}

Outputs ExecuteOn(const Case& c, const Memory& before) {
  std::deque<DeviceBuffer> buffers(before.begin(), before.end());
  Launch(c, Addresses(buffers));
  Memory after;
  for (const DeviceBuffer& buffer : buffers) {
    buffer.Read(0, after.emplace_back(buffer.size()).data(), buffer.size());
  }
  return TakeOutputs(c, before, std::move(after));
}

std::string Mismatch(const std::string& place, Real found, const Expected& expected) {
  std::ostringstream text;
  text.precision(20);
  text << place << " is " << found << "; expected " << expected.value << " within "
       << expected.tolerance;
  return text.str();
}

std::string Place(const char* tensor, int64_t slice, int64_t index,
                  const std::vector<std::vector<Real>>& inputs) {
  std::ostringstream text;
  text.precision(17);
  text << "element " << index << " of slice " << slice << " of " << tensor;
  for (const std::vector<Real>& input : inputs) {
    if (index < std::ssize(input)) text << " (input " << input[index] << ')';
  }
  return text.str();
}

void CompareWithReference(const Case& c, const Memory& before, const Outputs& outputs) {
  const std::vector<size_t> written = OutputsOf(c);
  const int64_t count = outputs[0].size();
  if (count == 0) return;
  const bool broadcasts = c.op->rule == ShapeRule::kBroadcast;
  std::vector<Array> inputs;
  for (const size_t i : InputsOf(c)) {
    const View view = c.BySlices(i);
    inputs.push_back(Read(before, broadcasts ? view.BroadcastTo(c.views[written[0]].shape) : view));
  }

  const int64_t length = broadcasts ? count : c.SliceLength();
  const int64_t results = c.op->Selects() ? 1 : length;
  const bool any_double = std::any_of(c.views.begin(), c.views.end(),
                                      [](const View& view) { return view.dtype == ACL_DOUBLE; });
  std::vector<std::vector<Real>> values(inputs.size());
  for (std::vector<Real>& input : values) input.resize(length);
  std::vector<Expected> expected(results * outputs.size());
  for (int64_t slice = 0; slice < count / results; ++slice) {
    for (size_t n = 0; n < inputs.size(); ++n) {
      for (int64_t i = 0; i < length; ++i) values[n][i] = inputs[n][slice * length + i];
    }
    c.op->reference({c.attributes, outputs[0].dtype(), any_double, values}, expected);
    for (size_t n = 0; n < outputs.size(); ++n) {
      for (int64_t i = 0; i < results; ++i) {
        const Real found = outputs[n][slice * results + i];
        const Expected& right = expected[n * results + i];
        if (Matches(found, right, outputs[n].dtype())) continue;
        Fail(c, Mismatch(Place(c.op->tensors[written[n]].name, slice, i, values), found, right));
      }
    }
  }
}

}  // namespace

bool Matches(Real found, const Expected& expected, aclDataType dtype) {
  if (std::isnan(expected.value)) return std::isnan(found);
  if (expected.tolerance == 0 || std::isinf(expected.value)) {
    return found == expected.value && std::signbit(found) == std::signbit(expected.value);
  }
  if (!std::isinf(found)) return std::fabs(found - expected.value) <= expected.tolerance;
  // An overflow stands for every value from the step after the largest one upwards.
  const Real beyond = std::ldexp(Real{1}, Info(dtype).max_exponent + 1);
  return (found > 0 ? expected.value : -expected.value) + expected.tolerance >= beyond;
}

Outputs Execute(const Case& c) { return ExecuteOn(c, Prepare(c)); }

Outputs Verify(const Case& c) {
  const Memory before = Prepare(c);
  Outputs outputs = ExecuteOn(c, before);
  CompareWithReference(c, before, outputs);
  return outputs;
}

void VerifyGives(const Case& c, const std::vector<Real>& values, double relative_error) {
  const Outputs outputs = Verify(c);
  const Array& found = outputs[0];
  const int64_t count = found.size();
  if (count < std::ssize(values)) Fail(c, "the output is shorter than the list of values");
  for (int64_t i = 0; i < count; ++i) {
    const Real value = values[std::min<size_t>(i, values.size() - 1)];
    const Expected right = {value, relative_error * std::fabs(static_cast<double>(value))};
    if (Matches(found[i], right, found.dtype())) continue;
    Fail(c, Mismatch("element " + std::to_string(i), found[i], right));
  }
}

void VerifyRepeated(const Case& period, int64_t length) {
  Case whole = period;
  for (View& view : whole.views) view.shape[0] = length;
  const auto start = [](const View& view) { return kGuard + view.offset * SizeOf(view.dtype); };
  const auto bytes = [](const View& view) { return Count(view.shape) * SizeOf(view.dtype); };

  const Memory before = Prepare(period);
  const std::vector<int64_t> sizes = BufferSizes(whole);
  std::deque<DeviceBuffer> buffers(sizes.begin(), sizes.end());
  for (const size_t i : InputsOf(period)) {
    const View& view = period.views[i];
    buffers[view.buffer].Write(start(view), &before[view.buffer][start(view)], bytes(view));
    buffers[view.buffer].Repeat(start(view), start(view) + bytes(whole.views[i]), bytes(view));
  }
  Launch(whole, Addresses(buffers));

  const size_t tensor = OutputsOf(period)[0];
  const View& view = period.views[tensor];
  const DeviceBuffer& output = buffers[view.buffer];
  const int64_t end = start(view) + bytes(whole.views[tensor]);
  if (!output.IsPoison(0, start(view)) || !output.IsPoison(end, kGuard)) {
    Fail(whole, "a byte beside the output was written");
  }
  // A short last period leaves the rest of the one before it in place.
  Memory after = before;
  Bytes& window = after[view.buffer];
  Bytes verified;
  for (int64_t at = start(view); at < end; at += bytes(view)) {
    output.Read(at, &window[start(view)], std::min(bytes(view), end - at));
    if (window == verified) continue;
    try {
      CompareWithReference(period, before, {Read(after, period.BySlices(tensor))});
    } catch (const std::runtime_error& error) {
      Fail(whole, error.what() + ("\nrepeated at byte " + std::to_string(at - start(view))));
    }
    verified = window;
  }
}

}  // namespace foothill::test
