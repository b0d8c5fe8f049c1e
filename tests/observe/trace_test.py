"""Parses the traces of traced.cc."""

import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from programs import program, run, variables

Event = dict[str, Any]
BYTES = 1 << 20
EARLIER = '[\n{"ph":"M","name":"process_name","pid":1,"args":{"name":"earlier"}}\n]\n'


def trace_of(ending: str, **environment: str) -> list[Event]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.json")
        path.write_text(EARLIER + " " * 1_000_000 + "and the rest of a longer file")
        result = run("traced", ending, FOOTHILL_TRACE=str(path), **environment)
        assert (result.returncode == 0) == (ending != "abort"), result
        events: list[Event] = json.loads(path.read_bytes().decode())
    return events


def having(events: list[Event], **members: object) -> list[Event]:
    return [event for event in events if members.items() <= event.items()]


def end(event: Event) -> float:
    return round(float(event["ts"] + event["dur"]), 3)


class Trace(unittest.TestCase):
    events: list[Event]

    @classmethod
    def setUpClass(cls) -> None:
        cls.events = trace_of("return")

    def one(self, **members: object) -> Event:
        (event,) = having(self.events, **members)
        return event

    def track(self, event: Event) -> tuple[str, str]:
        process = having(self.events, name="process_name", pid=event["pid"])[0]
        thread = self.one(name="thread_name", pid=event["pid"], tid=event["tid"])
        return process["args"]["name"], thread["args"]["name"]

    def test_an_operator_has_its_shapes_dtypes_and_bytes(self) -> None:
        operator = self.one(cat="operator")
        tensor = {"dtype": "FLOAT", "shape": [BYTES // 4], "strides": [1]}
        self.assertEqual(operator["name"], "aclnnLogit")
        self.assertEqual(self.track(operator), ("device 0", "stream 2"))
        self.assertEqual(
            operator["args"],
            {"input": tensor, "eps": -1.0, "out": tensor, "workspace_bytes": 0}
            | {"bytes_read": BYTES, "bytes_written": BYTES, "bytes": 2 * BYTES},
        )

    def test_copies_and_waits_lie_on_their_tracks_in_order(self) -> None:
        upload = self.one(name="copy host to device 0")
        operator = self.one(cat="operator")
        wait = self.one(name="wait for event")
        copy = self.one(name="copy device 0 to device 0")
        self.assertEqual(self.track(upload), ("traced", "traced"))
        self.assertEqual({self.track(wait), self.track(copy)}, {("device 0", "stream 3")})
        self.assertEqual(copy["args"]["bytes"], BYTES)
        self.assertLessEqual(end(upload), operator["ts"])
        self.assertLessEqual(end(operator), end(wait))
        self.assertLessEqual(end(wait), copy["ts"])

    def test_an_arrow_leads_from_a_call_to_its_work(self) -> None:
        call, work = self.one(cat="call", name="aclnnLogit"), self.one(cat="operator")
        head = self.one(ph="f", tid=work["tid"], ts=work["ts"])
        tail = self.one(ph="s", id=head["id"])
        self.assertEqual(tail["tid"], call["tid"])
        self.assertTrue(call["ts"] <= tail["ts"] <= end(call))

    def test_the_counter_follows_the_memory(self) -> None:
        both = 2 * (BYTES + 32)
        counts = [event["args"]["bytes"] for event in having(self.events, ph="C", name="memory")]
        self.assertEqual(counts, [both // 2, both, both + 64, both, both // 2, 0])

    def test_any_text_survives(self) -> None:
        self.assertEqual(self.track(self.one(name="aclrtMemcpyAsync"))[1], 'a"b\\c\n\ufffd')
        error = self.one(cat="error")["args"]
        self.assertEqual(error["code"], 100003)
        self.assertIn('/no/"such"\\\té\ufffd', error["message"])

    def test_it_is_complete_without_finalize_and_beside_the_checker(self) -> None:
        for events in (self.events, trace_of("exit"), trace_of("exit", FOOTHILL_CHECK="1")):
            self.assertEqual(len(having(events, cat="fill")), 500)

    def test_it_is_valid_after_a_crash(self) -> None:
        self.assertTrue(having(trace_of("abort"), name="aclnnLogit"))

    def test_it_is_complete_after_an_exit_without_handlers(self) -> None:
        self.assertEqual(len(having(trace_of("_exit"), cat="fill")), 500)

    def test_a_list_of_tensors_is_an_array(self) -> None:
        lists = [event["args"]["tensors"] for event in having(trace_of("lists"), cat="operator")]
        three, two = ({"dtype": "FLOAT", "shape": [size], "strides": [1]} for size in (3, 2))
        self.assertEqual(lists, [[three], [three, two]])


class File(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "trace.json")

    def start(self, mode: str, trace: str | None = None, **options: Any) -> subprocess.Popen[bytes]:
        environment = variables(FOOTHILL_TRACE=str(self.path) if trace is None else trace)
        options = {"stdout": subprocess.PIPE, "env": environment} | options
        return subprocess.Popen([program("traced"), mode], **options)

    def status_after(self, number: int, while_writing: bool = False, **options: Any) -> int:
        with self.start("replay", **options) as process:
            try:
                assert process.stdout is not None
                process.stdout.readline()
                size = self.path.stat().st_size if while_writing else None
                while while_writing and self.path.stat().st_size == size:
                    self.assertIsNone(process.poll())
                process.send_signal(number)
                return process.wait(timeout=20)
            finally:
                process.kill()

    def test_a_file_that_is_no_trace_is_refused_and_kept(self) -> None:
        for text in ("int main() {}\n", "[\n1, 2\n]\n"):
            self.path.write_text(text)
            result = run("traced", FOOTHILL_TRACE=str(self.path))
            self.assertRegex(result.stdout, "^100000 .*FOOTHILL_TRACE.*no trace")
            self.assertEqual(self.path.read_text(), text)

    def test_the_programs_own_output_is_refused_and_kept(self) -> None:
        for text in ("", "an earlier line\n"):
            self.path.write_text(text)
            with self.path.open("a") as log:
                self.assertEqual(self.start("return", "/dev/stdout", stdout=log).wait(), 1)
            self.assertRegex(self.path.read_text(), f"^{text}100000 .*own output")

    def test_a_process_with_nothing_to_trace_leaves_the_file_alone(self) -> None:
        self.assertEqual(run("traced", "query", FOOTHILL_TRACE=str(self.path)).returncode, 0)
        self.assertFalse(self.path.exists())
        self.path.write_text(EARLIER)
        self.assertEqual(run("traced", "query", FOOTHILL_TRACE=str(self.path)).returncode, 0)
        self.assertEqual(self.path.read_text(), EARLIER)

    def test_a_later_run_replaces_the_trace(self) -> None:
        for mode in ("return", "lists"):
            run("traced", mode, FOOTHILL_TRACE=str(self.path))
        self.assertEqual(list(self.path.parent.iterdir()), [self.path])
        self.assertTrue(having(json.loads(self.path.read_bytes()), name="aclnnCat"))

    @unittest.skipIf(os.environ.get("FOOTHILL_BACKEND") == "cuda", "a child cannot use the GPU")
    def test_each_forked_child_has_a_whole_trace_of_its_own(self) -> None:
        run("traced", "forks", FOOTHILL_TRACE=str(self.path))
        traces = [json.loads(path.read_bytes()) for path in self.path.parent.iterdir()]
        self.assertEqual([len(having(events, cat="copy")) for events in traces], [1, 1])

    def test_the_tracer_stops_at_the_limit_on_file_size(self) -> None:
        for most in (8192, 10_000):

            def limit(most: int = most) -> None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

            process = self.start("return", preexec_fn=limit, stderr=subprocess.PIPE)
            self.assertRegex(process.communicate()[1], b"tracer has stopped.*File too large")
            self.assertEqual(process.returncode, 0)
            self.assertTrue(having(json.loads(self.path.read_bytes()), name="aclrtSetDevice"))

    def test_it_stops_if_the_program_reuses_its_descriptor(self) -> None:
        own = self.path.with_name("own")
        own.write_text("the program's data")
        with own.open("r+") as output:
            process = self.start("closes", stdout=output, stderr=subprocess.PIPE)
            self.assertRegex(process.communicate()[1], b"tracer has stopped.*program has closed")
        self.assertEqual((process.returncode, own.read_text()), (0, "the program's data"))
        self.assertTrue(having(json.loads(self.path.read_bytes()), name="aclrtSetDevice"))

    def test_it_is_valid_after_a_fatal_signal(self) -> None:
        for number in (signal.SIGTERM, signal.SIGKILL) * 100:
            self.assertEqual(self.status_after(number, while_writing=True), -number)
            self.assertTrue(json.loads(self.path.read_bytes()))

    @unittest.skipIf(os.environ.get("SANITIZED"), "a sanitizer takes its own locks at exit")
    def test_a_signal_handler_may_exit(self) -> None:
        for settings in ({"FOOTHILL_TRACE": str(self.path)}, {"FOOTHILL_CHECK": "1"}) * 50:
            self.assertEqual(self.status_after(signal.SIGUSR1, env=variables(**settings)), 7)


if __name__ == "__main__":
    unittest.main()
