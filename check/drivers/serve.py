"""Serves puzzles to a Python solution. check/process/server.h has the protocol.

Usage: serve.py SOURCE HOME PUZZLES ANSWERS MODE ROUNDS, where HOME is the user's folder.
"""

# It is here to run a stranger's code, and to report whatever that raises.
# ruff: noqa: S102, BLE001
from __future__ import annotations

import ast
import contextlib
import io
import math
import os
import signal
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, TextIO

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
IMPORTS = (ast.Import, ast.ImportFrom)
ANSWERED = 113


class NoInput(io.RawIOBase):
    """Standard input that raises, so that a loop which reads it comes to an end."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise EOFError("a solution has no standard input")


def called_names(nodes: Iterable[ast.AST]) -> set[str]:
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    return {getattr(call, "id", getattr(call, "attr", "")) for call in calls}


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that are not inside a definition."""
    if not isinstance(node, DEFINITIONS):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from run_at_once(child)


def without_trials(body: list[ast.stmt]) -> list[ast.stmt]:
    """Drops the author's own calls of `solution`, so that ours is the first."""
    functions = [node for node in body if isinstance(node, ast.FunctionDef)]
    callers = {"solution"}
    for _ in functions:
        callers |= {f.name for f in functions if callers & called_names(ast.walk(f))}
    return [node for node in body if not callers & called_names(run_at_once(node))]


def one_import_each(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.Import):
            yield from (
                ast.copy_location(ast.Import([name]), node) for name in node.names
            )
        else:
            yield node


def bound_names(node: ast.stmt) -> set[str]:
    if isinstance(node, IMPORTS):
        return {(name.asname or name.name).split(".")[0] for name in node.names}
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    names = (part for part in run_at_once(node) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


class Solution:
    def __init__(self, path: str) -> None:
        self.path = path
        self.module = sys.modules["solution"] = types.ModuleType("solution")
        self.module.__file__ = path
        self.unbound: dict[str, tuple[ast.stmt, str]] = {}
        self.entry: Callable[[Any, Any], Any] | None = None

    def describe(self, error: BaseException) -> str:
        frames = [
            f
            for f in traceback.extract_tb(error.__traceback__)
            if f.filename == self.path
        ]
        places = [
            f"  at {self.path}:{f.lineno} in {f.name}" for f in reversed(frames[-4:])
        ]
        return "\n".join([f"{type(error).__name__}: {error}"[:500], *places])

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
        for node in one_import_each(without_trials(ast.parse(source).body)):
            code = compile(
                ast.Module([node], []), self.path, "exec", flags, dont_inherit=True
            )
            try:
                exec(code, vars(self.module))
            except BaseException as error:
                self.unbound.update(
                    dict.fromkeys(bound_names(node), (node, self.describe(error)))
                )
        return self.find_entry()

    def find_entry(self) -> str:
        function = getattr(self.module, "solution", None)
        owner: Any = getattr(self.module, "Solution", None)
        if callable(function):
            self.entry = function
        elif hasattr(owner, "solution"):
            self.entry = lambda key, lock: owner().solution(key, lock)
        else:
            cause = (
                "\n" + self.unbound["solution"][1] if "solution" in self.unbound else ""
            )
            return "error no entry point: expected def solution(key, lock)" + cause
        return "ready"

    def failure(self, error: BaseException) -> str:
        trace = error.__traceback__
        if isinstance(error, TypeError) and trace and not trace.tb_next:
            return f"error no entry point: expected def solution(key, lock)\n{error}"
        for name, (node, cause) in self.unbound.items():
            if isinstance(error, NameError) and (
                name == "*" or f"'{name}'" in str(error)
            ):
                if isinstance(node, IMPORTS):
                    return f"error an import that it needs failed in {sys.executable}\n{cause}"
                return (
                    f"crash {self.describe(error)}\nIts definition failed with {cause}"
                )
        return "crash " + self.describe(error)

    def answer(self, line: str) -> str:
        assert self.entry
        key, lock = map(grid, line.split())
        try:
            value = self.entry(key, lock)
        except BaseException as error:
            return self.failure(error)
        if getattr(value, "shape", None) == ():  # one of numpy's scalars
            value = value.item()
        if isinstance(value, int) and value in (0, 1):
            return "true" if value else "false"
        return "other " + repr(value)[:80]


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
    greeting = solution.load()
    say(answers, greeting)
    if greeting != "ready":
        return
    for line in puzzles if rounds == 1 else list(puzzles) * rounds:
        if mode == "isolated":
            answer_in_child(solution, answers, line)
        else:
            say(answers, solution.answer(line))


def main() -> None:
    source, home, puzzles_path, answers_path, mode, rounds = sys.argv[1:]
    del sys.argv[1:]
    sys.path.append(home)  # last, so that no file there shadows a standard module
    sys.stdin = io.TextIOWrapper(io.BufferedReader(NoInput()))
    with open(puzzles_path) as puzzles, open(answers_path, "wb") as answers:
        serve(Solution(source), puzzles, answers, mode, int(rounds))


if __name__ == "__main__":
    main()
