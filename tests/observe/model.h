// What a program should do, found by brute force. It shares no method with the checker: order is a
// set of predecessors for each command, and an access is a list of single bytes.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace foothill::test {

class Model {
 public:
  static constexpr int kBytes = 256;
  static constexpr int kAllBytes = kBytes + 64;  // with those that stand for other allocations
  static constexpr int kStreams = 4;
  static constexpr int kEvents = 3;
  static constexpr int kNullStream = 0;
  static constexpr int kBlocking = -1;

  using Offsets = std::vector<int>;
  using Verdict = std::set<std::string>;

  struct Work {
    int stream = kBlocking;
    Offsets reads;
    Offsets writes;
    bool is_operator = false;
  };

  // The kinds of mistake that the work would be, were it submitted now.
  Verdict Judge(const Work& work) const {
    Verdict verdict;
    const Commands before = Before(work.stream);
    const ByteSet reads = SetOf(work.reads);
    const ByteSet writes = SetOf(work.writes);
    for (size_t number = 0; number < touched_.size(); ++number) {
      const auto& [read, written] = touched_[number];
      if (before[number] || ((written & (reads | writes)) | (read & writes)).none()) continue;
      verdict.insert(work.stream == kBlocking ? "missing-sync" : "race");
    }
    if (work.is_operator && (reads & ~written_).any()) verdict.insert("uninitialized");
    return verdict;
  }

  void Submit(const Work& work) {
    const Commands through = Add(work.stream, {SetOf(work.reads), SetOf(work.writes)});
    if (work.stream == kNullStream) null_work_ = through;
    written_ |= SetOf(work.writes);
  }

  void Record(int event, int stream) { events_[event] = Add(stream, {}); }
  void Wait(int stream, int event) {
    if (events_[event].any()) streams_[stream] = Add(stream, {}) | events_[event];
  }
  // A wait for something that is no command.
  void Stall(int stream) { Add(stream, {}); }

  void SynchronizeStream(int stream) { host_ |= streams_[stream]; }
  void SynchronizeEvent(int event) { host_ |= events_[event]; }

 private:
  using Commands = std::bitset<256>;
  using ByteSet = std::bitset<kAllBytes>;

  struct Touched {
    ByteSet read;
    ByteSet written;
  };

  static ByteSet SetOf(const Offsets& offsets) {
    ByteSet set;
    for (const int offset : offsets) set.set(offset);
    return set;
  }

  Commands Before(int stream) const {
    return stream == kBlocking ? host_ : host_ | streams_[stream] | null_work_;
  }

  // Returns the command and all that precede it.
  Commands Add(int stream, const Touched& touched) {
    const Commands through = Before(stream).set(touched_.size());
    touched_.push_back(touched);
    return (stream == kBlocking ? host_ : streams_[stream]) = through;
  }

  std::vector<Touched> touched_;  // by command
  ByteSet written_;
  Commands host_;
  Commands null_work_;
  std::array<Commands, kStreams> streams_;
  std::array<Commands, kEvents> events_;
};

}  // namespace foothill::test
