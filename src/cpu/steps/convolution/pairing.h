#pragma once

#include <cstdint>
#include <optional>

#include "cpu/drivers.h"
#include "cpu/steps/matmul/staging.h"

namespace foothill::cpu::matmul {

// Some processors multiply a pair of BFLOAT16 terms as fast as one FLOAT. Each term in the first
// half of a summed axis is then paired with its like in the second half, so the step looks like one
// in FLOAT with half of that axis. The factors are the step's first two inputs.
class Pairing {
 public:
  Pairing() = default;
  // Pairs along `axis`, if the processor and the factors allow it. It reads all of both factors.
  Pairing(const Job& job, DType compute_type, int axis);

  bool active() const { return axis_.has_value(); }
  // How many elements so many terms make.
  int64_t Count(int64_t terms) const { return active() ? terms / 2 : terms; }
  // The bytes from an element of a factor to its partner.
  std::optional<int64_t> ToPartner(const View& factor) const;

 private:
  std::optional<int> axis_;
};

// Converts tiles of a factor into rows of the computed type, or of pairs.
class FactorReader {
 public:
  FactorReader(const Kernels& kernels, const View& factor, DType compute_type,
               const Pairing& pairing, Arena& arena)
      : kernels_(kernels.matmul),
        reader_(kernels, factor.dtype, compute_type, arena),
        to_partner_(pairing.ToPartner(factor)) {}

  void Pack(const Tile& from, Rows to) const {
    to_partner_ ? kernels_.pack_pairs(from, *to_partner_, to) : reader_.Pack(from, to);
  }

 private:
  const MatmulKernels& kernels_;
  Reader reader_;
  std::optional<int64_t> to_partner_;
};

}  // namespace foothill::cpu::matmul
