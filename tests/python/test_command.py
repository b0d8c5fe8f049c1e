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


def test_a_trace_replaces_no_other_file(foothill, write, tmp_path):
    result = foothill("run", "--trace", "echo.c", write("echo.c", ECHO))
    assert (result.returncode, (tmp_path / "echo.c").read_text()) == (2, ECHO)
    assert "echo.c is no trace" in result.stderr


def test_each_process_of_a_run_has_its_own_trace(foothill, cc, root, tmp_path):
    cc("echo", ECHO, f"-I{root}/include", f"-L{root}/lib64", "-lascendcl")
    foothill("run", "--trace", "t.json", "sh", "-c", "./echo; ./echo")
    processes = [
        json.loads(path.read_text())[0]["pid"] for path in sorted(tmp_path.glob("t.json*"))
    ]
    assert len(set(processes)) == 2
    foothill("run", "--trace", "t.json", "./echo")
    assert json.loads((tmp_path / "t.json").read_text())[0]["pid"] not in processes


@pytest.mark.parametrize("folder", ["lib64", "runtime/lib64", "acllib/lib64"])
def test_a_cmake_project_may_link_from_a_stub_folder(call, write, root, folder):
    write("echo.c", ECHO)
    project = f"""
        cmake_minimum_required(VERSION 3.24)
        project(client C)
        include_directories("{root}/include")
        link_directories("{root}/{folder}/stub")
        add_executable(echo echo.c)
        target_link_libraries(echo -Wl,--no-as-needed opapi nnopbase acl_op_compiler ascendcl)
    """
    write("CMakeLists.txt", project)
    assert call("sh", "-c", "cmake -B out && cmake --build out").returncode == 0
    result = call("out/echo", "x", LD_LIBRARY_PATH="")
    assert (result.stdout, result.stderr) == ("[x]", "")


def test_a_stub_opens_as_the_real_library(call, fresh, root):
    program = f"""
import ctypes
stub = ctypes.CDLL({str(root / "runtime/lib64/stub/libopapi.so")!r})
real = ctypes.CDLL({str(root / "lib64/libascendcl.so")!r})
print(stub.aclrtSetDevice(0), real.aclrtSynchronizeDevice())
"""
    assert call(fresh / "python", "-c", program).stdout == "0 0\n"


def test_doctor_names_another_processor(foothill, cc, tmp_path):
    binary = tmp_path / cc("other", "int main() {}")
    code = bytearray(binary.read_bytes())
    code[18:20] = (243).to_bytes(2, "little")  # e_machine
    binary.write_bytes(code)
    result = foothill("doctor", binary)
    assert result.returncode == 1
    assert "for another processor, RISC-V" in result.stdout


@pytest.mark.parametrize("options", [[], ["-shared", "-fPIC"]])
def test_doctor_lists_symbols_of_the_toolkits_other_families(foothill, cc, options):
    cc("libascendcl.so", "void rtKernelLaunch() {}", "-shared", "-fPIC")
    source = "void rtKernelLaunch(); int main() { rtKernelLaunch(); }"
    rpath = "-Wl,--disable-new-dtags,-rpath,$ORIGIN"
    result = foothill("doctor", cc("client", source, *options, "-L.", "-lascendcl", rpath))
    assert result.returncode == 1
    assert re.findall("missing .*", result.stdout) == ["missing symbol: rtKernelLaunch"]


def test_doctor_leaves_a_plugins_other_symbols_to_its_host(foothill, cc):
    plugin = cc("plugin.so", "void PyInit(); void f() { PyInit(); }", "-shared", "-fPIC")
    assert foothill("doctor", plugin).returncode == 0


@pytest.mark.parametrize(
    ("library", "words"), [("own", "NEW"), ("ascendcl", "libascendcl.so: no version information")]
)
def test_doctor_lists_missing_symbol_versions(foothill, cc, write, library, words):
    def build(version):
        script = "-Wl,--version-script=" + write("versions", version + " { aclInit; };")
        cc(f"lib{library}.so", "void aclInit() {}", "-shared", "-fPIC", script)

    build("NEW")
    source = "void aclInit(); int main() { aclInit(); }"
    client = cc("client", source, "-L.", f"-l{library}", "-Wl,-rpath,$ORIGIN")
    build("OLD")
    result = foothill("doctor", client)
    assert result.returncode == 1
    assert f"missing symbol version: {words}" in result.stdout


def test_doctor_replaces_another_toolkit_as_run_does(foothill, cc):
    cc("libdriver.so", "void Drive() {}", "-shared", "-fPIC")
    source = "void Drive(); void aclInit() { Drive(); }"
    cc("libascendcl.so", source, "-shared", "-fPIC", "-L.", "-ldriver")
    options = ("-L.", "-lascendcl", "-Wl,--disable-new-dtags,-rpath,$ORIGIN,-rpath-link,.")
    client = cc("client", "void aclInit(); int main() { aclInit(0); }", *options)
    assert foothill("run", "rm", "libdriver.so").returncode == 0
    assert foothill("doctor", client).returncode == 0


def test_a_path_need_not_be_utf8(foothill, cc, write, tmp_path):
    (tmp_path / "\udcff").mkdir()
    cc("\udcff/libown.so", "void aclOwn() {}", "-shared", "-fPIC")
    source = "void aclOwn(); int main() { aclOwn(); }"
    client = cc("\udcff/main", source, "-L\udcff", "-lown", "-Wl,-rpath,$ORIGIN")
    result = foothill("doctor", client, PYTHONIOENCODING="utf-8:strict")
    assert result.stdout == f"{client} needs 1 acl symbols, and Foothill lacks 0\n"
    assert foothill("run", write("\udcfe.c", ECHO), "\udcfd").stdout == "[\udcfd]"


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
        (["run", "absent.py"], {}, 2, "no file absent.py"),
        (["run", "./absent"], {}, 127, "no file ./absent"),
        (["run", "notes"], {}, 127, "on PATH; write ./notes"),
        (["run", "echo.c"], {"CC": "absent"}, 127, "no compiler absent"),
        (["run", "./notes"], {}, 126, "cannot run"),
        (["run", "--check", "./notes"], {}, 126, "cannot run"),
        (["run", "--trace", ".", "echo.c"], {}, 2, "is no trace"),
        (["run", "--trace", "absent/t.json", "echo.c"], {}, 2, "new file in a folder"),
        (["doctor", "notes"], {}, 2, "not a readable ELF binary"),
        (["info"], {"FOOTHILL_ISA": "mmx"}, 1, "FOOTHILL_ISA"),
        (["info"], {"FOOTHILL_ISA": "\udcff"}, 1, 'FOOTHILL_ISA is "\udcff"'),
    ],
)
def test_a_failure_gets_one_line(foothill, write, arguments, variables, status, words):
    write("echo.c", ECHO)
    write("notes", "text")
    result = foothill(*arguments, **variables)
    assert result.returncode == status
    assert re.fullmatch(f"foothill: .*{words}.*\n", result.stderr)


def test_the_doctor_says_how_torch_and_torch_npu_are_amiss(foothill, tmp_path):
    def pretend(package, version, source=""):
        (tmp_path / f"{package}.py").write_text(source)
        (tmp_path / f"{package}-0.dist-info").mkdir(exist_ok=True)
        (tmp_path / f"{package}-0.dist-info/METADATA").write_text(
            f"Name: {package}\nVersion: {version}\nRequires-Dist: torch==2.14.0.*\n"
        )

    def verdict():
        result = foothill("doctor", PYTHONPATH=str(tmp_path))
        assert result.returncode == 1
        return result.stdout

    pretend("torch", "2.14.1")
    assert "torch-npu:  not installed" in verdict()
    pretend("torch_npu", "2.14.0")
    assert "do not match: torch-npu needs torch==2.14.0.*" in verdict()
    pretend("torch", "2.14.0+cpu", "import os; os.write(2, b'Duplicated key'); os.abort()")
    assert "do not start. Python died of SIGABRT, and said:\nDuplicated key" in verdict()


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
