"""What a call costs beside its kernel: small calls, and threads that lack cores."""

from collections.abc import Iterator
from dataclasses import replace

from case import K256, Case, In, Out, Sections, rows
from cases.core import logit, softmax
from cases.elementwise import binary
from cases.matmul import mm

MICROSECOND = 1e-6


def small_calls() -> Iterator[Case]:
    shape = (4, 4)
    cast = Case("Cast", (In("FLOAT", shape), "FLOAT16", Out("FLOAT16", shape)), "out.copy_(x)")
    cases = [binary("Add", shape), binary("Mul", shape), cast, logit(shape), softmax(shape)]
    for case in (*cases, mm("FLOAT", 4, 4, 4)):
        yield replace(case, peers=(), describes=True, most_seconds=MICROSECOND)


def crowded() -> Iterator[Case]:
    """Each of a sampler's operators waits, since the next token depends on the last."""
    add = binary("Add", rows(K256, 1024))
    logits = replace(softmax((1, 150_000)), waits_each_call=True)
    table = [
        (add, "one core", "confined to one core"),
        (replace(add, waits_each_call=True), "one core", "confined to one core, waiting for each"),
        (add, "busy", "busy cores"),
        (logits, "busy", "busy cores, waiting for each"),
    ]
    for case, surroundings, note in table:
        for counts_cpu_time, clock in ((False, "time"), (True, "CPU time")):
            alone = replace(case, peers=(), note=f"{note}, {clock}")
            alone = replace(alone, surroundings=surroundings, counts_cpu_time=counts_cpu_time)
            yield replace(alone, threads=2, baseline=alone, most=2)


def second_team() -> Iterator[Case]:
    for case in (binary("Add", rows(K256, 1024)), mm("FLOAT", 1, 576, 1536)):
        alone = replace(case, peers=(), threads=2)
        yield replace(alone, surroundings="second team", baseline=alone, most=1.1)


SECTIONS: Sections = {
    "A small call, with its descriptors and its kernel": small_calls,
    "Two threads without cores of their own, against one": crowded,
    "Beside an OpenMP team, against alone": second_team,
}
