"""Parses the traces of traced.cc."""

import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

from programs import run

Event = dict[str, Any]
BYTES = 1 << 20


def trace_of(ending: str, **environment: str) -> list[Event]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.json")
        path.write_text("an older and longer file " * 100_000)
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
            {"input": tensor, "out": tensor, "workspace_bytes": 0}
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


if __name__ == "__main__":
    unittest.main()
