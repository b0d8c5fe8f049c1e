"""`foothill run`: which libraries a program gets, and how it starts and ends."""

import json
import os
import select
import shutil
import signal
import subprocess
import time

import pytest

CLIENT = """
#include <stdio.h>
int aclrtSetDevice(int);
int Work() { return puts(aclrtSetDevice(0) == 0 ? "Foothill" : "other") < 0; }
"""
MAIN = "int Work(); int main() { return Work(); }"
WAITS = """
#include <stdio.h>
#include <unistd.h>
int main() {
  char byte;
  if (write(1, "r", 1) != 1) return 1;
  return read(0, &byte, 1) == 1 ? 5 : 6;
}
"""
WORKER = """
import multiprocessing, sys
def work():
    import foothill, numpy
    foothill.logit(numpy.full(3, float(sys.argv[1]), "f4"))
worker = multiprocessing.get_context("fork").Process(target=work)
worker.start()
worker.join()
print(worker.exitcode)
"""
FORKS = """
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include "acl/acl.h"
#include "foothill/foothill.h"
int main(int argc, char** argv) {
  int status = 0;
  if (fork() == 0) {
    void* block;
    uint64_t count;
    aclrtSetDevice(0);
    aclrtMalloc(&block, 8, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtFree(block);
    aclrtFree(block);
    if (argc > 1) foothillTakeReports(argv[1], &count);
    _exit(0);
  }
  wait(&status);
  printf("%d", WEXITSTATUS(status));
}
"""
OVERFLOWS = """
#include <stdlib.h>
#include "acl/acl.h"
int main(int argc, char** argv) {
  volatile char* bytes = malloc(3);
  bytes[argc + 1] = 1;
  free((char*)bytes);
  return aclDataTypeSize(ACL_FLOAT) != 4;
}
"""
# ThreadSanitizer keeps one history for each 8 bytes. Were the flag in the same 8 bytes as the
# counter, the spinning reads could erase the first write from it, and the race would be missed.
RACES = """
#include <pthread.h>
#include <unistd.h>
_Alignas(8) int shared, done;
void* Add(void* unused) {
  ++shared;
  __atomic_store_n(&done, 1, __ATOMIC_RELAXED);
  return unused;
}
int main() {
  pthread_t thread;
  pthread_create(&thread, 0, Add, 0);
  while (!__atomic_load_n(&done, __ATOMIC_RELAXED)) continue;
  ++shared;
  pthread_join(thread, 0);
  _exit(0);
}
"""
MODES = pytest.mark.parametrize("mode", [[], ["--check"]], ids=["plain", "check"])


@pytest.fixture
def other_toolkit(cc, tmp_path):
    """The options that link against it, and put it on the RPATH."""
    (tmp_path / "other").mkdir()
    source = "int aclrtSetDevice(int device) { return 1; }"
    cc("other/libascendcl.so", source, "-shared", "-fPIC")
    return "-Lother", "-lascendcl", f"-Wl,--disable-new-dtags,-rpath,{tmp_path}/other"


@pytest.mark.parametrize("route", ["program", "library", "script", "dlopen"])
def test_another_toolkit_is_replaced(foothill, call, cc, fresh, other_toolkit, tmp_path, route):
    library = cc("libclient.so", CLIENT, "-shared", "-fPIC", *other_toolkit)
    command = {
        "program": [cc("direct", CLIENT + MAIN, *other_toolkit)],
        "library": [cc("main", MAIN, "-L.", "-lclient", "-Wl,--enable-new-dtags,-rpath,$ORIGIN")],
        "script": ["sh", "-c", "./direct; true"],
        "dlopen": [fresh / "python", "-c", f"import ctypes; ctypes.CDLL('{library}').Work()"],
    }[route]
    assert call(*command).stdout == "other\n"
    (tmp_path / "a b:c").mkdir()
    result = foothill("run", *command, TMPDIR=str(tmp_path / "a b:c"))
    assert (result.stdout, result.stderr) == ("Foothill\n", "")


@pytest.mark.parametrize("sanitizer", ["address", "leak", "thread"])
def test_a_sanitized_binary_runs(foothill, cc, other_toolkit, sanitizer):
    program = cc("main", CLIENT + MAIN, f"-fsanitize={sanitizer}", *other_toolkit)
    for command in ([program], ["sh", "-c", f"{program} && true"]):
        result = foothill("run", *command)
        assert (result.returncode, result.stdout, result.stderr) == (0, "Foothill\n", "")
    assert foothill("doctor", program).returncode == 0


def test_the_checker_keeps_a_sanitizers_status(foothill, cc):
    program = cc("races", RACES, "-fsanitize=thread")
    assert foothill("run", "--check", program, TSAN_OPTIONS="exitcode=9").returncode == 9


@pytest.mark.skipif(not shutil.which("valgrind"), reason="needs Valgrind")
@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$@"; exit', "sh"]], ids=["bare", "script"])
def test_valgrind_finds_the_real_errors_only(foothill, cc, root, wrapper):
    program = cc("main", OVERFLOWS, f"-I{root}/include", f"-L{root}/lib64", "-lascendcl")
    command = ("run", *wrapper, "valgrind", "--quiet", "--error-exitcode=9", program)
    result = foothill(*command)
    assert (result.returncode, result.stderr) == (0, "")
    result = foothill(*command, "further")
    assert result.returncode == 9 and "0 bytes after a block of size 3" in result.stderr


@pytest.fixture
def clang(call, write):
    command = ("clang", "-fsanitize=address", write("empty.c", "int main() {}"))
    if not (shutil.which("clang") and shutil.which("llvm-symbolizer")) or call(*command).returncode:
        pytest.skip("needs Clang with its sanitizers")


@MODES
def test_clangs_thread_sanitizer_runs(foothill, write, clang, mode):
    settings = {"CC": "clang", "CFLAGS": "-O0 -fsanitize=thread", "TSAN_OPTIONS": "exitcode=9"}
    assert foothill("run", *mode, write("races.c", RACES), **settings).returncode == 9


def test_clangs_sanitizer_names_the_line_of_a_source(foothill, write, clang):
    flags = "-fsanitize=address"
    result = foothill("run", write("main.c", OVERFLOWS), "further", CC="clang", CFLAGS=flags)
    assert "main.c:6" in result.stderr


@MODES
def test_a_source_may_run_itself_and_has_no_child(foothill, write, mode):
    source = """
        #include <sys/wait.h>
        #include <unistd.h>
        int main(int argc, char** argv) {
          if (argc == 1) return execlp(argv[0], argv[0], "again", (char*)0);
          return waitpid(-1, 0, WNOHANG) < 0 ? 5 : 6;
        }
    """
    assert foothill("run", *mode, write("again.c", source)).returncode == 5


@pytest.fixture
def start(fresh, write, tmp_path):
    """Starts a program that waits for a byte, and returns once it does."""
    processes = []

    def begin(mode, before=()):
        (tmp_path / "tmp").mkdir()
        # A script's background job ignores SIGINT, and its children would too.
        command = ["env", "--default-signal", *before]
        command += [fresh / "foothill", "run", *mode, write("waits.c", WAITS)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
        process = subprocess.Popen(
            command, cwd=tmp_path, env=environment, start_new_session=True, **pipes
        )
        processes.append(process)
        assert process.stdout.read(1) == b"r"
        return process

    yield begin
    for process in processes:
        process.communicate()


@MODES
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGUSR1, signal.SIGKILL])
def test_a_signal_ends_the_program_and_the_command_alike(start, mode, number, tmp_path):
    process = start(mode)
    process.send_signal(number)
    assert process.wait(timeout=20) == -number
    # The pipe closes only when the program is gone.
    assert select.select([process.stdout], [], [], 20)[0]
    kept = 1 if mode and number == signal.SIGKILL else 0  # the empty folder for reports
    for _ in range(600):
        if len(os.listdir(tmp_path / "tmp")) == kept:
            break
        time.sleep(0.1)
    assert len(os.listdir(tmp_path / "tmp")) == kept


@MODES
def test_an_ignored_signal_stays_ignored(start, mode):
    process = start(mode, ["nohup"])
    os.killpg(process.pid, signal.SIGHUP)
    process.communicate(b"x", timeout=20)
    assert process.returncode == 5


@MODES
def test_an_interrupt_ends_a_shells_loop(start, mode):
    process = start(mode, ["bash", "-c", 'for i in 1; do "$@"; done; echo went on', "bash"])
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=20)[0] == b""


@MODES
def test_the_program_starts_as_from_a_shell(call, fresh, mode, tmp_path):
    def compare(*command):
        bare = ("env", "-i", "PATH=/usr/bin:/bin", "OMP_PROC_BIND=true", "ODD=\udcff")
        ours = call(*bare, fresh / "foothill", "run", *mode, *command).stdout.splitlines()
        own = (
            "FOOTHILL_",
            "LD_LIBRARY_PATH=",
            "LD_AUDIT=",
            "ASCEND_",
            "PYTHONPATH=",
            "TASK_QUEUE_",
        )
        theirs = call(*bare, "sh", "-c", 'exec "$@"', "sh", *command).stdout.splitlines()
        assert sorted(line for line in ours if not line.startswith(own)) == sorted(theirs) != []

    for name in ("cat", "script"):
        (tmp_path / name).write_text('echo "$0" "$@"\n')
        (tmp_path / name).chmod(0o755)
    compare("env")
    compare("cat", "/proc/self/cmdline")
    compare("./script", "--=x", "--", "", "-h")
    compare("grep", "-E", "^(Sig(Blk|Ign)|Cpus_allowed):", "/proc/self/status")
    compare("ls", "/proc/self/fd")


def test_a_forked_worker_that_draws_a_report_fails_the_run(foothill, call, fresh):
    command = (fresh / "python", "-c", WORKER)
    result = foothill("run", *command, "2", FOOTHILL_CHECK="nan")
    assert (result.stdout, result.returncode) == ("66\n", 66)
    assert call(*command, "2", FOOTHILL_CHECK="nan").stdout == "66\n"
    result = foothill("run", *command, "0.5", FOOTHILL_CHECK="nan")
    assert (result.stdout, result.returncode, result.stderr) == ("0\n", 0, "")


def test_a_forked_worker_fails_without_the_module_too(foothill, fresh):
    script = """
import ctypes, multiprocessing
def free_twice():
    acl, block = ctypes.CDLL("libascendcl.so"), ctypes.c_void_p()
    acl.aclrtSetDevice(0)
    acl.aclrtMalloc(ctypes.byref(block), ctypes.c_size_t(8), 0)
    acl.aclrtFree(block), acl.aclrtFree(block)
for target in (free_twice, int):
    worker = multiprocessing.get_context("fork").Process(target=target)
    worker.start(), worker.join(), print(worker.exitcode, flush=True)
"""
    result = foothill("run", "--check", fresh / "python", "-c", script)
    assert (result.stdout, result.returncode) == ("66\n0\n", 66)


def test_a_forked_child_of_any_program_does_unless_it_takes_the_report(foothill, write):
    result = foothill("run", "--check", write("forks.c", FORKS), FOOTHILL_CHECK="off")
    assert (result.stdout, result.returncode) == ("0", 66)
    result = foothill("run", "--check", "forks.c", "use-after-free")
    assert (result.stdout, result.returncode) == ("0", 0)


def test_strict_adds_to_the_kinds_that_the_variable_chooses(foothill):
    for given, result in ("", "strict"), ("off", "strict"), ("1,-leak", "strict,1,-leak"):
        shown = foothill("run", "--strict", "printenv", "FOOTHILL_CHECK", FOOTHILL_CHECK=given)
        assert shown.stdout == f"{result}\n"


def test_a_forked_worker_is_traced_whole(foothill, fresh, tmp_path):
    foothill("run", "--trace", "t.json", fresh / "python", "-c", WORKER, "0.5")
    events = json.loads((tmp_path / "t.json").read_text())
    assert [event["name"] for event in events if event.get("cat") == "operator"] == ["aclnnLogit"]


def test_the_module_is_the_command_too(call, fresh):
    assert call(fresh / "python", "-m", "foothill", "run", "echo", "a").stdout == "a\n"


def test_a_script_runs_in_the_commands_python_with_the_users_own_settings(
    foothill, write, fresh, root, tmp_path
):
    write("sitecustomize.py", "OWNER = 'user'")
    source = """
import json, os, sitecustomize, sys
names = "ASCEND_HOME_PATH", "ASCEND_OPP_PATH", "TASK_QUEUE_ENABLE"
print(json.dumps([sys.prefix, *sys.argv, sitecustomize.OWNER, *map(os.getenv, names)]))
"""
    for given, queue in ("", "0"), ("2", "2"):
        variables = {"PYTHONPATH": str(tmp_path), "TASK_QUEUE_ENABLE": given}
        result = foothill("run", write("a b.py", source), "--check", **variables)
        start = [str(fresh.parent), "a b.py", "--check", "user"]
        assert json.loads(result.stdout) == [*start, str(root), f"{root}/opp", queue]
