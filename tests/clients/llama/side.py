"""One side of the comparison: llama.cpp in a process of its own, with or without our device."""

import contextlib
import functools
import io
import multiprocessing
import os
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Logits = NDArray[np.float32]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Setup:
    model: Path
    flash_attention: bool

    def __str__(self) -> str:
        return f"{self.model.stem}, {'flash' if self.flash_attention else 'plain'} attention"


@dataclass(frozen=True)
class Node:
    operation: str
    name: str
    back_end: str
    first_input: str


@dataclass(frozen=True)
class Continuation:
    tokens: list[int]
    text: str
    logits: Logits  # a row for each token


class Model:
    """Lives in a side's process. Only there is llama.cpp loaded, after the environment is set."""

    def __init__(self, setup: Setup, threads: int, verbose: bool = False) -> None:
        import llama_cpp

        self._setup = setup
        self._threads = threads
        self._get_logits = llama_cpp.llama_get_logits_ith
        self._llama = llama_cpp.Llama(
            str(setup.model),
            n_gpu_layers=-1,
            n_ctx=1024,
            n_threads=threads,
            n_threads_batch=threads,
            flash_attn=setup.flash_attention,
            verbose=verbose,
        )

    def _evaluate(self, tokens: list[int]) -> Logits:
        """Waits for the logits that follow `tokens`. The next call overwrites them."""
        self._llama.eval(tokens)
        last = self._get_logits(self._llama.ctx, -1)
        return np.ctypeslib.as_array(last, (self._llama.n_vocab(),))

    def nodes(self) -> list[Node]:
        """Where ggml's scheduler says that it puts the work, for a prompt and for one token."""
        log = io.StringIO()
        os.environ["GGML_SCHED_DEBUG"] = "2"
        with contextlib.redirect_stderr(log):
            model = Model(self._setup, self._threads, verbose=True)
            model._evaluate(list(range(64)))
            model._evaluate([0])
            model._llama.close()
        del os.environ["GGML_SCHED_DEBUG"]
        pattern = r"^node # *\d+ \( *(\w+)\): *(.*?) \( *\w+\) \[ *(\w+).*?: *(\S*)"
        return [Node(*found) for found in re.findall(pattern, log.getvalue(), re.MULTILINE)]

    def continuation(self, prompt: str, count: int, forced: list[int] | None) -> Continuation:
        """Chooses tokens greedily, but goes on from those in `forced` if there are any."""
        self._llama.reset()
        pending = self._llama.tokenize(prompt.encode())
        tokens, rows = [], []
        for step in range(count):
            rows.append(self._evaluate(pending).copy())
            tokens.append(int(rows[-1].argmax()))
            pending = [(forced or tokens)[step]]
        text = self._llama.detokenize(tokens).decode(errors="replace")
        return Continuation(tokens, text, np.stack(rows))

    def tokens_per_second(self, batch: int, batches: int) -> float:
        tokens = np.random.default_rng(0).integers(self._llama.n_vocab(), size=(batches, batch))
        self._llama.reset()
        start = time.perf_counter()
        for row in tokens.tolist():
            self._evaluate(row)
        return tokens.size / (time.perf_counter() - start)


_SPAWN = multiprocessing.get_context("spawn")
_load = functools.lru_cache(maxsize=1)(Model)


def _variables(on_device: bool, threads: int) -> dict[str, str]:
    # With no device in sight, llama.cpp can offload neither layers nor single large products.
    return {"ASCEND_RT_VISIBLE_DEVICES": "0" if on_device else "", "OMP_NUM_THREADS": str(threads)}


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.update(variables)


def _call(setup: Setup, threads: int, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    return method(_load(setup, threads), *args, **kwargs)


def _generate_checked(setup: Setup, threads: int, prompts: Sequence[str], count: int) -> None:
    _set_environment({"FOOTHILL_CHECK": "strict", **_variables(True, threads)})
    model = Model(setup, threads)
    for prompt in prompts:
        model.continuation(prompt, count, None)


def status_under_checker(setup: Setup, threads: int, prompts: Sequence[str], count: int) -> int:
    """The exit status of a process that generates on the device, which is 66 after a report."""
    process = _SPAWN.Process(target=_generate_checked, args=(setup, threads, prompts, count))
    process.start()
    process.join()
    assert process.exitcode is not None
    return process.exitcode


class Side(contextlib.AbstractContextManager["Side"]):
    """Both Foothill and llama.cpp's CPU back end get `threads`."""

    def __init__(self, on_device: bool, threads: int) -> None:
        self.threads = threads
        variables = _variables(on_device, threads)
        self._process = ProcessPoolExecutor(1, _SPAWN, _set_environment, (variables,))

    def __exit__(self, *exception: object) -> None:
        self._process.shutdown()

    def call(
        self,
        setup: Setup,
        method: Callable[Concatenate[Model, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        future = self._process.submit(_call, setup, self.threads, method, *args, **kwargs)
        result: Result = future.result()
        return result
