"""Serves puzzles to a Python solution. ../process/server.h has the protocol.

Usage: serve.py SOURCE HOME ENTRY PUZZLES ANSWERS MODE ROUNDS, where HOME is the user's
folder, and ENTRY is empty unless the user named one.
"""

# It is here to run a stranger's code, and to report whatever that raises.
# ruff: noqa: S102, BLE001
from __future__ import annotations

import ast
import collections
import contextlib
import io
import math
import os
import signal
import sys
import time
import types
from collections.abc import Callable

import keyfit_syntax as syntax

TYPE_CHECKING = False  # typing is slow to import, and a check has many starts
if TYPE_CHECKING:
    from typing import Any, BinaryIO, TextIO

ANSWERED = 113


class NoInputError(EOFError):
    pass


class NoInput(io.RawIOBase):
    """Standard input that raises, so that a loop which reads it comes to an end."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise NoInputError("a solution has no standard input")


class Solution:
    def __init__(self, path: str, entry_name: str) -> None:
        self.path = path
        self.entry_name = entry_name
        self.lock_first = False
        self.greeting: list[str] = []
        self.module = sys.modules["solution"] = types.ModuleType("solution")
        self.module.__file__ = path
        self.unbound: dict[str, tuple[ast.stmt, str]] = {}
        self.entry: Callable[[Any, Any], Any] | None = None

    def describe(self, error: BaseException) -> str:
        places = []
        trace = error.__traceback__
        while trace:
            code = trace.tb_frame.f_code
            if code.co_filename == self.path:
                places.append(f"  at {self.path}:{trace.tb_lineno} in {code.co_name}")
            trace = trace.tb_next
        what = f"{type(error).__name__}: {error}"[:500]
        return "\n".join([what, *reversed(places[-4:])])

    def load(self) -> str:
        """Runs the top level a statement at a time: one that fails matters only if it is missed."""
        try:
            with open(self.path, encoding="utf-8") as file:
                source = file.read()
            flags = compile(source, self.path, "exec", dont_inherit=True).co_flags
        except SyntaxError as error:
            kind = type(error).__name__
            return f"error does not compile\n{self.path}:{error.lineno}: {kind}: {error.msg}"
        flags &= annotations.compiler_flag
        if "import numpy" in source:
            # Imported inside a function, it would be loaded again by every isolated call.
            with contextlib.suppress(ImportError):
                __import__("numpy")
        module = ast.parse(source)
        self.choose_entry(module)
        self.study(source, module, not flags)
        body = syntax.without_trials(module.body, self.entry_name.split(".")[-1])
        for node in syntax.one_import_each(body):
            code = compile(
                ast.Module([node], []), self.path, "exec", flags, dont_inherit=True
            )
            try:
                exec(code, vars(self.module))
            except BaseException as error:
                self.greeting.append("skipped " + self.describe(error))
                self.unbound.update(
                    dict.fromkeys(
                        syntax.bound_names(node), (node, self.describe(error))
                    )
                )
        return self.find_entry(module)

    def choose_entry(self, module: ast.Module) -> None:
        wanted = self.entry_name or "solution"
        functions = [name for name, _ in syntax.functions_in(module)]
        methods = [name for name in functions if name.endswith("." + wanted)]
        is_bound = any(wanted in syntax.bound_names(node) for node in module.body)
        candidates = syntax.entry_candidates(module)
        if methods and wanted not in functions:
            self.entry_name = min(
                methods, key=lambda name: not name.startswith("Solution.")
            )
        elif self.entry_name or is_bound or len(candidates) != 1:
            self.entry_name = wanted
        else:
            self.entry_name = candidates[0]
            self.greeting.append(
                f"remark No function is named solution, so {self.entry_name} was called."
            )

    def study(
        self, source: str, module: ast.Module, evaluates_annotations: bool
    ) -> None:
        function = dict(syntax.functions_in(module)).get(self.entry_name)
        if function and syntax.takes_lock_first(function):
            self.lock_first = function.name != "solution"
            self.greeting.append(
                "remark It takes the lock first, and was called so."
                if self.lock_first
                else "remark Its first parameter is named as the lock, but the judge passes the key first."
            )
        needed = syntax.needed_globals(source, self.entry_name)
        names = sorted(needed & syntax.input_globals(module))
        if names:
            self.greeting.append("input " + ", ".join(names))
        names = sorted(needed & syntax.example_globals(module))
        if names:
            self.greeting.append("example " + ", ".join(names))
        newer = syntax.beyond_3_8(source, module, evaluates_annotations)
        if newer:
            self.greeting.append(
                f"remark {self.path}:{newer[0]} uses {newer[1]}, which Python 3.8 lacks."
                " The judge's Python has been that old."
            )

    def find_entry(self, module: ast.Module) -> str:
        name, _, method = self.entry_name.partition(".")
        found: Any = getattr(self.module, name, None)
        if callable(found) and not method:
            self.entry = found
        elif method and hasattr(found, method):
            self.entry = lambda key, lock: getattr(found(), method)(key, lock)
        else:
            lines = [f"error no entry point: expected def {self.entry_name}(key, lock)"]
            candidates = syntax.entry_candidates(module)
            if name in self.unbound:
                lines.append(self.unbound[name][1])
            elif candidates:
                lines.append(
                    "Pick one of these with --entry NAME: " + ", ".join(candidates)
                )
            return "\n".join(lines)
        self.count_definitions(module, getattr(found, method) if method else found)
        return "ready"

    def count_definitions(self, module: ast.Module, function: Any) -> None:
        name = self.entry_name.split(".")[-1]
        definitions = list(syntax.definitions_of(name, module))
        if len(definitions) > 1:
            code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
            line = code.co_firstlineno if code else 0
            own = (each for each in definitions if syntax.spans(each, line))
            checked = next(own, definitions[-1])
            self.greeting.append(f"defined {len(definitions)} {checked.lineno} {name}")

    def failure(self, error: BaseException) -> str:
        trace = error.__traceback__
        if isinstance(error, TypeError) and trace and not trace.tb_next:
            return f"error no entry point: expected def {self.entry_name}(key, lock)\n{error}"
        if isinstance(error, NoInputError):
            return f"error it reads standard input, but the judge passes only key and lock\n{self.describe(error)}"
        for name, (node, cause) in self.unbound.items():
            if isinstance(error, NameError) and (
                name == "*" or f"'{name}'" in str(error)
            ):
                if isinstance(node, syntax.IMPORTS):
                    return f"error an import that it needs failed in {sys.executable}\n{cause}"
                return (
                    f"crash {self.describe(error)}\nIts definition failed with {cause}"
                )
        return "crash " + self.describe(error)

    def answer(self, line: str) -> str:
        assert self.entry
        key, lock = map(grid, line.split())
        try:
            value = self.entry(lock, key) if self.lock_first else self.entry(key, lock)
        except BaseException as error:
            return self.failure(error)
        if getattr(value, "shape", None) == ():  # one of numpy's scalars
            value = value.item()
        if isinstance(value, int) and value in (0, 1):
            return "true" if value else "false"
        return "other " + repr(value)[:80]

    def profile(self, line: str) -> str:
        """Samples the innermost line of the solution, for one call or one second."""
        samples: collections.Counter[int] = collections.Counter()

        def sample(_: int, frame: types.FrameType | None) -> None:
            while frame and frame.f_code.co_filename != self.path:
                frame = frame.f_back
            if frame and frame.f_lineno:
                samples[frame.f_lineno] += 1
                if time.monotonic() > deadline:
                    raise KeyboardInterrupt

        deadline = time.monotonic() + 1
        signal.signal(signal.SIGALRM, sample)
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        self.answer(line)
        signal.setitimer(signal.ITIMER_REAL, 0)
        total = sum(samples.values())
        hottest = [(at, 100 * count // total) for at, count in samples.most_common(3)]
        return "other " + "\n".join(
            f"{at} {share}" for at, share in hottest if share >= 5
        )


def grid(digits: str) -> list[list[int]]:
    cells = [*map(int, digits)]
    size = math.isqrt(len(cells))
    return [cells[at : at + size] for at in range(0, len(cells), size)]


def say(answers: BinaryIO, text: str) -> None:
    answers.write(text.replace("\n", "\v").encode(errors="replace") + b"\n")
    answers.flush()


def answer_in_child(solution: Solution, answers: BinaryIO, line: str) -> None:
    """If the child ends without an answer, this process ends in the same way."""
    child = os.fork()
    if child == 0:
        say(answers, solution.answer(line))
        os._exit(ANSWERED)
    status = os.waitpid(child, 0)[1]
    if os.WIFSIGNALED(status):
        with contextlib.suppress(OSError):
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    if os.WEXITSTATUS(status) != ANSWERED:
        os._exit(os.WEXITSTATUS(status))


def serve(
    solution: Solution, puzzles: TextIO, answers: BinaryIO, mode: str, rounds: int
) -> None:
    say(answers, f"runtime Python {sys.version.split()[0]}")
    outcome = solution.load()
    for text in [*solution.greeting, outcome]:
        say(answers, text)
    if outcome != "ready":
        return
    for line in puzzles if rounds == 1 else list(puzzles) * rounds:
        if mode == "isolated":
            answer_in_child(solution, answers, line)
        elif mode == "profiled":
            say(answers, solution.profile(line))
        else:
            say(answers, solution.answer(line))


def main() -> None:
    source, home, entry, puzzles_path, answers_path, mode, rounds = sys.argv[1:]
    del sys.argv[1:]
    sys.path.append(home)  # last, so that no file there shadows a standard module
    sys.stdin = io.TextIOWrapper(io.BufferedReader(NoInput()))
    with open(puzzles_path) as puzzles, open(answers_path, "wb") as answers:
        serve(Solution(source, entry), puzzles, answers, mode, int(rounds))


if __name__ == "__main__":
    main()
