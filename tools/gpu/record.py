"""What a run has found so far. Its archive and summary are kept current, in case it is cut off."""

import io
import json
import tarfile
import time
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

PASSED, FAILED, SKIPPED, INTERRUPTED = "passed", "failed", "skipped", "interrupted"

SAVE_SECONDS = 2
MOST_LOG_BYTES = 1 << 20  # for each stage, which keeps the archive under 16 MiB
MOST_CAUSE_CHARACTERS = 400
# With these two, the summary fits the last 12,000 characters of the output.
MOST_FAILURE_CHARACTERS = 3500
MOST_SPEED_CHARACTERS = 6000


@dataclass
class Progress:
    """Of one stage."""

    tests: list[str] | None = None  # None until they have been listed
    outcomes: dict[str, str] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)  # of each failure
    obstacle: str = ""  # why it cannot run on this machine
    seconds: float = 0

    def pending(self) -> list[str]:
        return [t for t in self.tests or [] if self.outcomes.get(t, INTERRUPTED) == INTERRUPTED]

    @property
    def unfinished(self) -> bool:
        return not self.obstacle and (self.tests is None or bool(self.pending()))

    def fail(self, test: str, lines: list[str]) -> None:
        self.outcomes[test] = FAILED
        self.causes[test] = " ".join(" ".join(lines).split())[:MOST_CAUSE_CHARACTERS]

    def __str__(self) -> str:
        if self.obstacle:
            return f"skipped: {self.obstacle}"
        counts = Counter(self.outcomes.values())
        state = "FAILED" if self.causes else "unfinished" if self.unfinished else PASSED
        parts = [f"{counts[word]} {word}" for word in (PASSED, FAILED, SKIPPED) if counts[word]]
        if pending := self.pending():
            stopped = [test for test in pending if test in self.outcomes]
            parts.append(f"{len(pending)} to do" + (f" (cut off: {stopped[0]})" if stopped else ""))
        return f"{state}: {', '.join([*parts, f'{self.seconds:.0f} s'])}"


def replace_file(path: Path, data: bytes) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(data)
    partial.replace(path)


class Record:
    def __init__(self, work: Path, output: Path, version: str) -> None:
        self.work, self.output, self.version = work, output, version
        self.facts = {"Pack": version}
        self.stages: dict[str, Progress] = {}
        self.missed_targets = 0
        self.saved = 0.0

    def resume(self, archive: Path) -> None:
        with tarfile.open(archive) as tar:
            tar.extractall(self.work, filter="data")
        state = json.loads((self.work / "state.json").read_text())
        if state["facts"]["Pack"] != self.version:
            raise ValueError(f"it is of {state['facts']['Pack']}; expected {self.version}")
        self.stages = {name: Progress(**fields) for name, fields in state["stages"].items()}
        self.missed_targets = state["missed_targets"]

    def log(self, stage: str, lines: list[str]) -> None:
        with (self.work / f"{stage}.log").open("ab") as log:
            text = "".join(f"{line}\n" for line in lines).encode()
            log.write(text[: max(MOST_LOG_BYTES - log.tell(), 0)])

    def failures(self) -> str:
        """Each cause once, with the first test that had it."""
        tests: dict[str, list[str]] = {}
        for name, progress in self.stages.items():
            for test, cause in progress.causes.items():
                tests.setdefault(cause, []).append(f"{name}, {test}")
        text = ""
        for shown, (cause, (first, *others)) in enumerate(tests.items()):
            line = f"- {first}{f' and {len(others)} more' if others else ''}: {cause}\n"
            if len(text + line) > MOST_FAILURE_CHARACTERS:
                return f"{text}- The archive has {len(tests) - shown} more causes.\n"
            text += line
        return text

    def summary(self) -> str:
        text = "# Correctness\n\n" + "".join(f"- {k}: {v}\n" for k, v in self.facts.items())
        text += "\n" + "".join(f"    {name:12} {p}\n" for name, p in self.stages.items())
        if failures := self.failures():
            text += f"\n# First causes\n\n{failures}"
        if (speed := self.work / "speed" / "summary.md").exists():
            text += f"\n# Speed\n\n{speed.read_text()[:MOST_SPEED_CHARACTERS]}"
        return text

    def save(self) -> None:
        stages = {name: asdict(progress) for name, progress in self.stages.items()}
        state = {"facts": self.facts, "stages": stages, "missed_targets": self.missed_targets}
        (self.work / "state.json").write_text(json.dumps(state, indent=0))
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
            for pattern in ("state.json", "*.log", "speed/*.json", "speed/*.md"):
                for path in self.work.glob(pattern):
                    data = path.read_bytes()  # at once, since the benchmark may replace it
                    member = tarfile.TarInfo(str(path.relative_to(self.work)))
                    member.size, member.mtime = len(data), int(time.time())
                    tar.addfile(member, io.BytesIO(data))
        replace_file(self.output / "results.tar.gz", archive.getvalue())
        replace_file(self.output / "summary.md", self.summary().encode())
        self.saved = time.monotonic()

    def save_if_due(self) -> None:
        if time.monotonic() > self.saved + SAVE_SECONDS:
            self.save()
