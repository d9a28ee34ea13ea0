"""Which global names a piece of code reads, binds and changes."""

import ast
import copy
import dis
import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

_WRAPPING_MAGIC = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_OTHER_MAGIC = re.compile(r"^([ \t]*)(?:[%!](?![= ]).*|\?+[\w.*]+ *|[\w.*]+\?+ *)$", re.MULTILINE)
_PYTHON_CELL_MAGIC = re.compile(r"\s*%%(time|capture|prun)\b")
_LOOSE_BINDING = re.compile(
    r"^(?:async +)?(?:def|class) +(\w+)"
    r"|^(\w[\w ,]{0,200}?)(?::[^=\n]{0,200})?=(?!=)"
    r"|^(?:lazy +)?(?:from +[\w.]+ +)?import +[(\s]*([\w ,.*]+)",
    re.MULTILINE,
)
_WORD = re.compile(r"\w+")
_NAMING = frozenset(
    dis.opmap[f"{verb}_{scope}"]
    for verb in ("LOAD", "STORE", "DELETE")
    for scope in ("NAME", "GLOBAL")
)
_THE_COMPILERS_OWN = frozenset({"__annotate__", "__conditional_annotations__"})
_IDENTITY_CHECKS = frozenset({"id", "assertIs", "assertIsNot", "assert_is", "assert_is_not"})
_REFLECTIVE = frozenset({"dir", "globals", "locals", "vars", "eval", "__main__"})
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    reads_now: frozenset[str]
    reads_later: frozenset[str]  # inside functions and comprehensions
    binds: frozenset[str]
    changes: frozenset[str]

    @property
    def reads(self) -> frozenset[str]:
        return self.reads_now | self.reads_later

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        is_lambda = isinstance(self.node, ast.Assign) and isinstance(self.node.value, ast.Lambda)
        return is_lambda or isinstance(self.node, _DEFINITIONS)


def statements(source: str) -> list[Statement]:
    """The top-level statements of one of the instructor's cells. Raises SyntaxError."""
    return [_statement(node) for node in _parse(source).body]


def with_quoted_names(statement: Statement, known: Set[str]) -> Statement:
    """`"f" in dir()` and `patch("__main__.f")` read `f` too."""
    constants = (node.value for node in ast.walk(statement.node) if type(node) is ast.Constant)
    is_reflective = bool(statement.reads & _REFLECTIVE)
    quoted = {
        text.removeprefix("__main__.").partition(".")[0]
        for text in constants
        if type(text) is str and (is_reflective or text.startswith("__main__."))
    }
    return replace(statement, reads_later=statement.reads_later | (quoted & known))


def assertions(statement: Statement) -> list[Statement]:
    """The separate claims of `assert a and b`, or of a call such as `assert_equal(a, b)`."""
    match statement.node:
        case ast.Assert(test=ast.BoolOp(op=ast.And(), values=claims)):
            return [_statement(ast.copy_location(ast.Expr(claim), claim)) for claim in claims]
        case ast.Assert():
            return [statement]
        case ast.Expr(value=ast.Call(func=function)) if "assert" in ast.unparse(function):
            return [statement]
    return []


def rebound_when_called(definition: Statement) -> set[str]:
    return union(node.names for node in ast.walk(definition.node) if isinstance(node, ast.Global))


def changed_when_called(definition: Statement) -> set[str]:
    """The globals that a function rebinds, or changes in place."""
    inner = [node for node in ast.walk(definition.node) if isinstance(node, ast.stmt)]
    changed = {name for node in inner for name in _changed_in_place(node)}
    return rebound_when_called(definition) | (changed & definition.reads_later)


def changed_under_any_name(found: list[Statement]) -> set[str]:
    """What statements seem to change in place, and the variables that those are parts of."""
    names = union(changed_when_called(s) if s.is_definition else s.changes for s in found)
    wholes: dict[str, set[str]] = defaultdict(set)
    for node in (node for statement in found for node in ast.walk(statement.node)):
        match node:
            case (
                ast.AugAssign(target=ast.Name(id=name))
                | ast.Attribute(value=ast.Name(id=name), attr="pop" | "popleft" | "popitem")
                | ast.Call(func=ast.Attribute(attr="shuffle"), args=[ast.Name(id=name)])
            ):
                names.add(name)
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=source)
                | ast.For(target=ast.Name(id=name), iter=source)
            ):
                wholes[name].update(_variable_of(source))
    return names | union(wholes[name] for name in names)


@functools.lru_cache(maxsize=512)  # a provided function is asked about for every test
def compares_identity(statement: Statement) -> bool:
    for node in ast.walk(statement.node):
        match node:
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant()]):
                continue
            case ast.Compare(ops=ops) if any(isinstance(op, ast.Is | ast.IsNot) for op in ops):
                return True
            case ast.Name(id=name) | ast.Attribute(attr=name) if name in _IDENTITY_CHECKS:
                return True
    return False


def catches_exit(statement: Statement) -> bool:
    return bool(statement.reads & {"SystemExit", "BaseException"}) or any(
        type(node) is ast.ExceptHandler and not node.type for node in ast.walk(statement.node)
    )


def may_end_in_a_display(test: list[Statement], answers: Set[str]) -> bool:
    match [statement.node for statement in test]:
        case [*_, ast.Expr(last)] if any(map(assertions, test[:-1])):
            shown = _variable_of(last.func if isinstance(last, ast.Call) else last)
            return isinstance(last, ast.Compare) or not answers.isdisjoint(shown)
    return False


def told_apart(statement: Statement) -> Iterator[str]:
    for node in ast.walk(statement.node):
        match node:
            case ast.Compare(left=ast.Name(id=a), ops=[ast.IsNot()], comparators=[ast.Name(id=b)]):
                yield from (a, b)


def has_changing_state(definition: Statement) -> bool:
    """A class with a method that changes `self` after the object is made."""
    members = definition.node.body if isinstance(definition.node, ast.ClassDef) else []
    methods = [m for m in members if isinstance(m, ast.FunctionDef) and m.name != "__init__"]
    return any("self" in _changed_in_place(line) for method in methods for line in method.body)


def read_before_bound(
    found: Iterable[Statement], with_callees: Callable[[Set[str]], set[str]]
) -> set[str]:
    """The names whose earlier values these statements may use. It errs towards too many."""

    def scan(statement: Statement, bound: set[str], reads: Set[str]) -> Iterator[str]:
        node = statement.node
        if not isinstance(node, ast.For | ast.While | ast.If | ast.With):
            yield from with_callees(reads) - bound
            if not isinstance(node, ast.Try | ast.TryStar | ast.Match):
                bound |= statement.binds
            return
        head: Any = copy.copy(node)
        head.body, head.orelse = [ast.copy_location(ast.Pass(), node)], []
        opening = _statement(head)
        yield from with_callees(opening.reads) - bound
        for block in (node.body, getattr(node, "orelse", [])):
            inside = bound | opening.binds  # a copy, since the block may not run
            for inner in (_statement(line, in_loop=True) for line in block):  # it may be `break`
                yield from scan(inner, inside, inner.reads)

    bound: set[str] = set()
    # `with_callees` knows what the functions at the top level read, once they are called.
    return union(scan(s, bound, s.reads_now if s.is_definition else s.reads) for s in found)


def imported_modules(node: ast.AST) -> list[str]:
    """`from a import b` gives `a.b` too, which may be a module."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return []


def union(sets: Iterable[Iterable[str]]) -> set[str]:
    return {name for names in sets for name in names}


def words(source: str) -> set[str]:
    return set(_WORD.findall(source))


def loosely_bound(source: str) -> set[str]:
    """The names that a learner's cell seems to bind. It need not be valid Python."""
    found = " ".join(" ".join(groups) for groups in _LOOSE_BINDING.findall(source))
    return set(re.findall(r"\w+|\*", found)) - {"as"}


def only_defines(source: str) -> bool:
    """Whether a learner's cell is nothing but imports and functions."""
    tree = learners_tree(source)
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
    return tree is not None and all(isinstance(node, kinds) for node in tree.body)


def learners_tree(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def defined_functions(source: str) -> set[str]:
    return {name for name, _, _ in _LOOSE_BINDING.findall(source) if name}


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        if source.lstrip().startswith("%%") and not _PYTHON_CELL_MAGIC.match(source):
            return ast.parse("")
        return ast.parse(_OTHER_MAGIC.sub(r"\1pass", _WRAPPING_MAGIC.sub(r"\1", source)))


def _statement(node: ast.stmt, in_loop: bool = False) -> Statement:
    # The compiler has already worked out every scope, so ask the bytecode.
    always = ast.copy_location(ast.Constant(True), node)
    compiled = ast.copy_location(ast.While(always, [node], []), node) if in_loop else node
    code = compile(ast.Module([compiled], []), "<cell>", "exec", dont_inherit=True)
    outer, inner = operands([code]), operands(nested_code(code))
    return Statement(
        node,
        reads_now=frozenset(outer["LOAD_NAME"] | outer["LOAD_GLOBAL"]),
        # A class body stores and loads its own attributes by name.
        reads_later=frozenset(inner["LOAD_GLOBAL"] | (inner["LOAD_NAME"] - inner["STORE_NAME"])),
        binds=frozenset(outer["STORE_NAME"] | outer["DELETE_NAME"] | outer["STORE_GLOBAL"]),
        changes=frozenset(_changed_in_place(node)),
    )


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def operands(codes: Iterable[CodeType]) -> defaultdict[str, set[str]]:
    """The variables that each kind of instruction names. `dis` would take far longer."""
    names = defaultdict(set)
    for code in codes:
        high_bits = 0
        for operation, low_bits in zip(code.co_code[::2], code.co_code[1::2], strict=True):
            if operation in _NAMING:
                kind = dis.opname[operation]
                names[kind].add(code.co_names[(high_bits | low_bits) >> (kind == "LOAD_GLOBAL")])
            if operation:  # most are 0, the interpreter's caches
                high_bits = (high_bits | low_bits) << 8 if operation == dis.EXTENDED_ARG else 0
    for found in names.values():
        found -= _THE_COMPILERS_OWN
    return names


def _changed_in_place(node: ast.AST) -> Iterator[str]:
    """`x[i] = ...`, `x.a = ...`, and a method called for its effect alone: `x.sort()`."""
    if isinstance(node, (*_DEFINITIONS, ast.Lambda)):
        return
    target: ast.expr | None = None
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        target = node.value
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        method = node.value.func
        target = method.value if isinstance(method, ast.Attribute) else None
    yield from _variable_of(target)
    for child in ast.iter_child_nodes(node):
        yield from _changed_in_place(child)


def _variable_of(part: ast.expr | None) -> Iterator[str]:
    while isinstance(part, ast.Attribute | ast.Subscript):
        part = part.value
    if isinstance(part, ast.Name):
        yield part.id
