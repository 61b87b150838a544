"""What serve.py learns of a solution from its syntax, before any of it runs."""

from __future__ import annotations

import ast
import collections
import symtable
from collections.abc import Callable, Iterable, Iterator

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
IMPORTS = (ast.Import, ast.ImportFrom)
STANDARD_INPUT = {"input", "stdin", "fileinput"}
# What solutions use of the library that came after Python 3.8.
NEWER_NAMES = {
    "functools.cache",
    "itertools.batched",
    "itertools.pairwise",
    "math.lcm",
    "math.sumprod",
}
NEWER_METHODS = {"bit_count", "removeprefix", "removesuffix"}


def called_names(nodes: Iterable[ast.AST]) -> set[str]:
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    return {getattr(call, "id", getattr(call, "attr", "")) for call in calls}


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that are not inside a definition."""
    if not isinstance(node, DEFINITIONS):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from run_at_once(child)


def reachable(start: str, neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = {start}, [start]
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def without_trials(body: list[ast.stmt], entry: str) -> list[ast.stmt]:
    """Drops the author's own calls of the entry point, so that ours is the first."""
    callers_of = collections.defaultdict(list)
    for node in body:
        if isinstance(node, ast.FunctionDef):
            for name in called_names(ast.walk(node)):
                callers_of[name].append(node.name)
    callers = reachable(entry, lambda name: callers_of[name])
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


def functions_in(module: ast.Module) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Those at the top level, and methods, each with the name that --entry takes."""
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, ast.FunctionDef):
                    yield f"{node.name}.{member.name}", member


def arity(function: ast.FunctionDef) -> int:
    names = [arg.arg for arg in function.args.posonlyargs + function.args.args]
    is_method = names[:1] in (["self"], ["cls"])
    return len(names) - len(function.args.defaults) - is_method


def takes_lock_first(function: ast.FunctionDef) -> bool:
    names = [arg.arg.lower() for arg in function.args.args if arg.arg != "self"]
    return len(names) >= 2 and "lock" in names[0] and "key" in names[1]


def entry_candidates(module: ast.Module) -> list[str]:
    """The functions of two arguments that no other calls, apart from a main or a test."""
    helpers: set[str] = set()
    for _, function in functions_in(module):
        if arity(function) > 0 and not function.name.startswith(("main", "test")):
            helpers |= called_names(ast.walk(function)) - {function.name}
    names = (
        name
        for name, function in functions_in(module)
        if arity(function) == 2
        and function.name not in helpers
        and not function.name.startswith("__")
    )
    return list(dict.fromkeys(names))


def mentioned(node: ast.AST) -> set[str]:
    parts = list(ast.walk(node))
    names = {getattr(part, "id", getattr(part, "attr", "")) for part in parts}
    opens_input = any(
        isinstance(part, ast.Call)
        and called_names([part]) == {"open"}
        and any(getattr(arg, "value", None) in (0, "/dev/stdin") for arg in part.args)
        for part in parts
    )
    return names | {"stdin"} if opens_input else names


def scopes_in(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from scopes_in(child)


def needed_globals(source: str, entry: str) -> set[str]:
    """The variables that the entry point reads, itself or through others, and none sets."""
    globals_in = {
        table.get_name(): [
            symbol
            for scope in scopes_in(table)
            for symbol in scope.get_symbols()
            if symbol.is_global()
        ]
        for table in symtable.symtable(source, "", "exec").get_children()
    }

    def read_by(name: str) -> list[str]:
        return [s.get_name() for s in globals_in.get(name, []) if s.is_referenced()]

    used = reachable(entry.split(".")[0], read_by)
    symbols = (symbol for name in used for symbol in globals_in.get(name, []))
    assigned = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    return used - assigned - globals_in.keys()


def input_globals(module: ast.Module) -> set[str]:
    """The globals that standard input would set."""
    tainted = set(STANDARD_INPUT)
    for node in module.body:
        if isinstance(node, IMPORTS) or not tainted & mentioned(node):
            continue
        if isinstance(node, DEFINITIONS):
            declarations = (
                part for part in ast.walk(node) if isinstance(part, ast.Global)
            )
            tainted |= {name for part in declarations for name in part.names}
        else:
            tainted |= bound_names(node)
    return tainted - STANDARD_INPUT


def is_grid(node: ast.AST) -> bool:
    """Is it three or more rows, each of as many zeros and ones?"""
    rows = [getattr(row, "elts", []) for row in getattr(node, "elts", [])]
    cells = (getattr(cell, "value", None) for row in rows for cell in row)
    is_square = len(rows) >= 3 and all(len(row) == len(rows) for row in rows)
    return is_square and all(cell in (0, 1) for cell in cells)


def example_globals(module: ast.Module) -> set[str]:
    """The globals that hold a grid which is written in the file, or that come from one."""
    names: set[str] = set()
    for node in run_at_once(module):
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and (
            any(map(is_grid, ast.walk(node))) or names & mentioned(node)
        ):
            names |= bound_names(node)
    return names


def definitions_of(name: str, node: ast.AST) -> Iterator[ast.stmt]:
    """Those outside functions. To wrap one, as in `f = cache(f)`, makes no other."""
    if isinstance(node, ast.FunctionDef):
        if node.name == name:
            yield node
    elif isinstance(node, ast.Assign):
        is_function = isinstance(node.value, (ast.Lambda, ast.Name))
        if is_function and name in bound_names(node):
            yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from definitions_of(name, child)


def spans(definition: ast.stmt, line: int) -> bool:
    first = min(
        [definition, *getattr(definition, "decorator_list", [])],
        key=lambda node: node.lineno,
    )
    return bool(first.lineno <= line <= (definition.end_lineno or 0))


def newer_feature(node: ast.AST, evaluates_annotations: bool) -> str:
    if isinstance(node, ast.ImportFrom):
        return min(
            {f"{node.module}.{name.name}" for name in node.names} & NEWER_NAMES,
            default="",
        )
    if isinstance(node, ast.Attribute):
        dotted = f"{getattr(node.value, 'id', '')}.{node.attr}"
        return (
            dotted
            if dotted in NEWER_NAMES
            else node.attr
            if node.attr in NEWER_METHODS
            else ""
        )
    if isinstance(node, ast.Call) and called_names([node]) == {"zip"} and node.keywords:
        return "zip(strict=...)"
    annotation = getattr(
        node, "annotation" if isinstance(node, ast.arg) else "returns", None
    )
    for part in ast.walk(annotation) if annotation and evaluates_annotations else ():
        generic = (
            getattr(part.value, "id", "") if isinstance(part, ast.Subscript) else ""
        )
        if generic in ("dict", "list", "set", "tuple"):
            return f"{generic}[...] as a type"
        if isinstance(part, ast.BinOp):
            return "| between types"
    return ""


def beyond_3_8(
    source: str, module: ast.Module, evaluates_annotations: bool
) -> tuple[int, str] | None:
    """A line that Python 3.8 cannot run, and what it uses."""
    try:
        ast.parse(source, feature_version=(3, 8))
    except SyntaxError as error:
        return error.lineno or 1, "newer syntax"
    uses = (
        (getattr(node, "lineno", 1), newer_feature(node, evaluates_annotations))
        for node in ast.walk(module)
    )
    return min((use for use in uses if use[1]), default=None)
