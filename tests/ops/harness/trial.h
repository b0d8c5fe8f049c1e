#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "harness/case.h"
#include "harness/verify.h"

// A trial is one way of deriving cases from a row. Each pair of a row and a trial is a test.
namespace foothill::test {

inline constexpr int64_t kEveryCase = INT64_MAX;

// The program's own flags.
struct Options {
  int64_t max_cases = kEveryCase;  // of one test
  int64_t share = 1;               // a sampled row keeps about one in so many of its tests
  bool exhaustive = false;         // whether no row is only sampled
  bool digests = false;            // whether outputs are hashed in place of being checked
  FloatMode float_mode = FloatMode::kDefault;
};

// What a few random calls show of a row.
struct Survey : Traits {
  explicit Survey(const Row& row);

  size_t movable_tensors = 0;
  size_t overlapping_pairs = 0;
  bool ends_with_output = false;
  bool has_specials = false;
  bool reads_floats = false;
  bool takes_workspace = false;
};

class Sweep;

struct Trial {
  const char* name;
  int64_t sample;  // how many cases a row gets unless it is exhaustive
  // Offers each case to Sweep::Try. It runs once to count them, so it draws nothing outside a case.
  void (*offer)(Sweep& s);
};

// In valid_trials.cc: dtypes, ranks, lengths, layouts, broadcasts, special and extreme values.
std::span<const Trial> ValidTrials();
// In repeat_trials.cc: the same bits at any address and in any floating-point mode.
std::span<const Trial> RepeatTrials();
// In overlap_trials.cc: outputs that share memory with inputs.
std::span<const Trial> OverlapTrials();
// In refusal_trials.cc: calls that must be refused.
std::span<const Trial> RefusalTrials();
// The only trial of an example.
const Trial& DenseTrial();
// The fewest cases that launch every kernel of a GPU.
const Trial& GridTrial();

// One run of a trial on a row. A case depends only on the row, the trial and its own number, so it
// is the same in every sample that holds it.
class Sweep : public Rng {
 public:
  // Counts the cases.
  Sweep(const Row& row, const Survey& its_survey, const Trial& trial, const Options& options);

  bool empty() const { return wanted_ == 0; }
  // Runs a seeded sample of the cases, and throws at the first fault. Returns how many were made.
  int64_t Run();
  uint64_t digest() const { return digest_; }

  // The rest is for trials.

  template <class Body>
  void Try(const Body& body) {
    if (Chooses()) RunCase(body);
  }

  // Supplies the seed.
  Case Draw(Request request);
  // A dense case, with random dtypes unless they are given.
  Case Any(const Shape& shape, int64_t dim = -1, const DTypes& dtypes = {});
  // Verifies the case, or adds its outputs to the digest.
  void Check(Case c);

  // The dtypes of the row's first choice.
  DTypes FirstDTypes() const;
  // `dtype` throughout, except that an output which may be BOOL often is.
  DTypes Unmixed(aclDataType dtype);
  // The dims from 0 up, or just one if the row takes none.
  Shape Dims(const Shape& shape) const;

  const Survey& survey;

 private:
  bool Chooses();
  void RunCase(const std::function<void()>& body);

  const Row& row_;
  const Trial& trial_;
  const Options& options_;
  uint64_t seed_;
  Rng sampler_;
  int64_t offered_ = 0, total_ = 0, wanted_ = 0, made_ = 0;
  uint64_t digest_ = 0;
};

// The pairs of an input and an output that may be put in one buffer.
std::vector<std::pair<Argument*, Argument*>> OverlappingPairs(Case& c);

}  // namespace foothill::test
