"""The `foothill` command of a wheel, in a fresh environment whose path has spaces and a quote."""

import json
import re
import shlex
from pathlib import Path

import pytest

ECHO = r"""
#include <stdio.h>
#include <stdlib.h>
#include "acl/acl.h"
int main(int argc, char** argv) {
  if (aclrtSetDevice(0) != 0) return puts(aclGetRecentErrMsg()), 99;
  for (int i = 1; i < argc; ++i) printf("[%s]", argv[i]);
  return argc - 1;
}
"""

OVERRUN = r"""
#include "acl/acl.h"
int main() {
  void* memory = 0;
  aclrtSetDevice(0);
  aclrtMalloc(&memory, 10, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(memory, 16, 0, 16);
  aclrtFree(memory);
}
"""


@pytest.fixture
def foothill(call, fresh):
    return lambda *arguments, **variables: call(fresh / "foothill", *arguments, **variables)


@pytest.fixture
def root(foothill):
    return Path(foothill("prefix").stdout.rstrip("\n"))


@pytest.fixture
def write(tmp_path):
    return lambda name, text: (tmp_path / name).write_text(text) and name


@pytest.mark.parametrize("name", ["my program.c", "my program.cpp"])
def test_run_compiles_and_passes_on_arguments_and_status(foothill, write, name):
    result = foothill("run", write(name, ECHO), "--", "a b", "--check", "$HOME")
    assert (result.stdout, result.returncode) == ("[--][a b][--check][$HOME]", 4)


def test_a_build_with_the_exports_runs_and_passes_the_doctor(foothill, call, fresh, write):
    script = f"""
        eval "$({shlex.quote(str(fresh / "foothill"))} env)"
        test -d "$ASCEND_OPP_PATH" -a -d "$ASCEND_TOOLKIT_HOME/compiler"
        cc {write("echo.c", ECHO)} -o "my binary" -I"$DDK_PATH/runtime/include" \\
          -L"$DDK_PATH/runtime/lib64/stub" -lascendcl
        "./my binary"
    """
    assert call("sh", "-ec", script).returncode == 0
    result = foothill("run", "./my binary", "x")
    assert (result.stdout, result.returncode) == ("[x]", 1)
    result = foothill("doctor", "my binary")
    assert (result.stdout, result.returncode) == (
        "my binary needs 2 acl symbols, and Foothill lacks 0\n",
        0,
    )


def test_another_toolkit_on_a_binarys_rpath_is_replaced(foothill, call, write, tmp_path, root):
    other = "int aclrtSetDevice() { return 1; } char* aclGetRecentErrMsg() { return 0; }"
    call("cc", "-shared", "-fPIC", write("other.c", other), "-o", "libascendcl.so")
    path = f"-Wl,--disable-new-dtags,-rpath,{tmp_path}"
    call("cc", write("echo.c", ECHO), f"-I{root}/include", "-L.", "-lascendcl", path, "-o", "echo")
    assert foothill("run", "./echo", "x", LD_LIBRARY_PATH=str(tmp_path)).stdout == "[x]"


def test_doctor_follows_links_and_counts_the_programs_own_libraries(
    foothill, call, write, tmp_path
):
    (tmp_path / "app").mkdir()
    call("cc", "-shared", "-fPIC", write("own.c", "void aclOwn() {}"), "-o", "app/libown.so")
    source = write("main.c", "void aclOwn(); int main() { aclOwn(); }")
    call("cc", source, "-Lapp", "-lown", "-Wl,-rpath,$ORIGIN", "-o", "app/main")
    (tmp_path / "link").symlink_to("app/main")
    assert foothill("doctor", "link").stdout == "link needs 1 acl symbols, and Foothill lacks 0\n"


def test_doctor_lists_missing_symbols(foothill, call, write):
    source = "void aclInit(), aclmdlLoadFromFile(); void f() { aclInit(); aclmdlLoadFromFile(); }"
    call("cc", "-shared", "-fPIC", write("client.c", source), "-o", "client.so")
    result = foothill("doctor", "client.so")
    assert result.returncode == 1
    assert re.findall("missing symbol: (.*)", result.stdout) == ["aclmdlLoadFromFile"]


def test_check_reports_with_file_and_line(foothill, write):
    assert foothill("run", write("overrun.cc", OVERRUN)).returncode == 0
    result = foothill("run", "--check", "overrun.cc")
    assert result.returncode == 66
    assert result.stderr.startswith("foothill: out-of-bounds:")
    assert "overrun.cc:7" in result.stderr


def test_trace(foothill, checkout, tmp_path):
    result = foothill("run", "--trace", "a trace.json", checkout / "examples/five_operators.cc")
    assert result.returncode == 0
    trace = json.loads((tmp_path / "a trace.json").read_text())
    events = trace["traceEvents"] if isinstance(trace, dict) else trace
    assert "aclnnSoftmax" in {event.get("name") for event in events}


def test_backend(foothill, write):
    write("echo.c", ECHO)
    assert foothill("run", "--backend", "cpu", "echo.c", FOOTHILL_BACKEND="cuda").returncode == 0
    result = foothill("run", "--backend", "cuda", "echo.c", CUDA_VISIBLE_DEVICES="")
    assert result.returncode == 99
    assert "CUDA" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "variables", "status", "words"),
    [
        (["run", "absent.cpp"], {}, 2, "no file absent.cpp"),
        (["run", "./absent"], {}, 2, "no file ./absent"),
        (["run", "echo.c"], {"CC": "absent"}, 127, "no compiler absent"),
        (["run", "notes"], {}, 126, "cannot run"),
        (["run", "crash.c"], {}, 134, "Aborted"),
        (["doctor", "notes"], {}, 2, "not a readable ELF binary"),
        (["info"], {"FOOTHILL_ISA": "mmx"}, 1, "FOOTHILL_ISA"),
    ],
)
def test_a_failure_gets_one_line(foothill, write, arguments, variables, status, words):
    write("echo.c", ECHO)
    write("notes", "text")
    write("crash.c", "#include <stdlib.h>\nint main() { abort(); }")
    result = foothill(*arguments, **variables)
    assert result.returncode == status
    assert re.fullmatch(f"foothill: .*{words}.*\n", result.stderr)


def test_a_compiler_error_ends_the_run(foothill, write):
    result = foothill("run", write("wrong.cc", "int main() { return wrong; }"))
    assert result.returncode == 1
    assert "wrong.cc:1" in result.stderr


def test_info(foothill, checkout):
    settings = {"FOOTHILL_DEVICES": "3", "FOOTHILL_ISA": "baseline", "OMP_NUM_THREADS": "5"}
    facts = dict(re.findall(r"(.+?): +(.*)", foothill("info", **settings).stdout))
    assert (
        f"project(foothill VERSION {facts['Version']} " in (checkout / "CMakeLists.txt").read_text()
    )
    assert list(checkout.glob(f"dist/foothill-{facts['Version']}-*manylinux*.whl"))
    assert [facts[key] for key in ("Devices", "Instruction set", "Threads")] == [*settings.values()]


def test_ops_lists_what_the_library_exports(foothill, call, root):
    listing = foothill("ops").stdout
    symbols = call("nm", "-D", "--defined-only", root / "lib64/libascendcl.so").stdout
    exported = re.findall(r"(aclnn\w+)GetWorkspaceSize", symbols)
    assert re.findall(r"^aclnn\w+", listing, re.M) == sorted(exported)
    assert re.search(r"^aclnnLogit +cpu, cuda +FLOAT, FLOAT16, BFLOAT16$", listing, re.M)


def test_the_wheel_needs_only_the_systems_c_and_cpp_libraries(call, root, fresh):
    for library in root.glob("lib64/*.so"):
        paths = re.findall(r"=> (.+?)(?: \(0x\w+\))?$", call("ldd", library).stdout, re.M)
        outside = {Path(path).name for path in paths if not path.startswith(str(fresh.parent))}
        assert all(re.match(r"lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s)\.so", name) for name in outside)
