"""usage: compiled_code_test.py NVCC FLAG...

Holds the hot kernels to no spills, no local memory and wide accesses, on an A100 and an H100.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

STEPS = Path(__file__).resolve().parents[2] / "src" / "cuda" / "steps"
NVCC = sys.argv[1:]

# For each file, patterns of its hot kernels, and which of their accesses must take 16 bytes.
BOTH, LOADS, STORES, NEITHER = ("ld", "st"), ("ld",), ("st",), ()
HOT = {
    "attention/backward.cu": {"": NEITHER},
    "attention/forward.cu": {"": NEITHER},
    "copy/kernels.cu": {"CopyWords|CopyMatrices|ConvertQuads": BOTH, "TransposeTiles": NEITHER},
    "fill/kernels.cu": {"FillWords": STORES},
    "gather/gather.cu": {"GatherWords": BOTH},
    "kth_value/kernels.cu": {"CountSegments|BlockLines": LOADS, "ShortLines": NEITHER},
    "map/floats.cu": {"MapFloats": BOTH, "MapBatch": BOTH},
    "map/kernels.cu": {"MapChunks": BOTH, "MapElements|MapProgram": NEITHER},
    "matmul/kernels.cu": {"StartFewRows": LOADS},
    "matmul/quantized.cu": {"StartFewRows": LOADS},
    "normalize/kernels.cu": {"NormalizeRuns": BOTH},
    "random/kernels.cu": {"DrawGrid": STORES, "DrawKeyed": NEITHER},
    "reduce/kernels.cu": {"ReduceFloats": LOADS, "ReduceTerms|JoinParts": NEITHER},
    "softmax/kernels.cu": {"Lines.*Runs": BOTH, "Lines.*ElementsIf": NEITHER},
}
# CUDA's own sine and cosine keep an array there, and reach it only for huge angles.
MAY_USE_LOCAL_MEMORY = "__internal_trig_reduction_slowpathd"

FUNCTION = re.compile(
    r"^[.\w ]*\.(entry|func) +(?:\([^)]*\) )?(\w+)\([^{;]*\{$(.*?)^\}$", re.M | re.S
)
SPILLS = re.compile(r"Function properties for (\w+)\n.* (\d+) bytes spill stores")


def output_of(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr


def faults_of(source, demands):
    with tempfile.TemporaryDirectory() as folder:
        ptx = Path(folder) / "code.ptx"
        output_of(*NVCC, "-arch=compute_80", "-ptx", source, "-o", ptx)
        ptxas = (Path(NVCC[0]).with_name("ptxas"), "-v", ptx, "-o", Path(folder) / "code.cubin")
        report = "".join(output_of(*ptxas, f"-arch=sm_{arch}") for arch in (80, 90))
        functions = FUNCTION.findall(ptx.read_text())
    spills = SPILLS.findall(report)
    assert {name for kind, name, _ in functions if kind == "entry"} <= dict(spills).keys(), report
    spilling = {name for name, count in spills if int(count)}

    helpers = [(name, code) for kind, name, code in functions if kind == "func"]
    checked = [(name, code, NEITHER) for name, code in helpers if name != MAY_USE_LOCAL_MEMORY]
    for pattern, wide in demands.items():
        kernels = [
            (n, c, wide) for kind, n, c in functions if kind == "entry" and re.search(pattern, n)
        ]
        if not kernels:
            yield f"no kernel matches {pattern}"
        checked += kernels
    for name, code, wide in checked:
        if name in spilling:
            yield f"{name} spills registers"
        if re.search(r"\.local\b", code):
            yield f"{name} uses local memory"
        for access in wide:
            if not re.search(rf"\b{access}(\.global)?(\.nc)?\.(v4\.[buf]32|v2\.[buf]64)", code):
                yield f"{name} has no wide {access}"


FAULTY = """
extern "C" __global__ void Narrow(float* x) { x[threadIdx.x] += 1; }
extern "C" __global__ void Wide(float4* x) { x[threadIdx.x] = x[threadIdx.x + 32]; }
extern "C" __global__ void Indexed(int* x) {
  int own[64] = {};
  for (int i = 0; i < x[0]; ++i) own[x[i]] = i;
  x[0] = own[x[1]];
}
extern "C" __global__ void __launch_bounds__(1024, 2) Crowded(volatile float* x) {
  float own[64];
  _Pragma("unroll") for (int i = 0; i < 64; ++i) own[i] = x[i];
  _Pragma("unroll") for (int i = 0; i < 64; ++i) x[i] = own[63 - i];
}
"""


class CompiledCodeTest(unittest.TestCase):
    def test_the_hot_kernels(self):
        for file, demands in HOT.items():
            with self.subTest(file):
                self.assertFalse(list(faults_of(STEPS / file, demands)))

    def test_each_kind_of_fault_is_noticed(self):
        with tempfile.NamedTemporaryFile("w", suffix=".cu") as source:
            source.write(FAULTY)
            source.flush()
            demands = {"Narrow|Wide": BOTH, "Indexed|Crowded": NEITHER, "Gone": NEITHER}
            expected = [
                "Crowded spills registers",
                "Indexed uses local memory",
                "Narrow has no wide ld",
                "Narrow has no wide st",
                "no kernel matches Gone",
            ]
            self.assertEqual(sorted(faults_of(source.name, demands)), expected)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
