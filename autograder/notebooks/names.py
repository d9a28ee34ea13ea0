"""Which global names a piece of code reads, binds and changes."""

import ast
import dis
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType

_WRAPPING_MAGIC = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_OTHER_MAGIC = re.compile(r"^([ \t]*)[%!](?![= ]).*$", re.MULTILINE)
_PYTHON_CELL_MAGIC = re.compile(r"\s*%%(time|capture|prun)\b")
_LOOSE_BINDING = re.compile(
    r"^(?:async +)?(?:def|class) +(\w+)"
    r"|^(\w[\w ,]{0,200}?)(?::[^=\n]{0,200})?=(?!=)"
    r"|^(?:from +[\w.]+ +)?import +[(\s]*([\w ,.*]+)",
    re.MULTILINE,
)
_WORD = re.compile(r"\w+")
_NAMING = frozenset(
    dis.opmap[f"{verb}_{scope}"]
    for verb in ("LOAD", "STORE", "DELETE")
    for scope in ("NAME", "GLOBAL")
)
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


def changed_when_called(definition: Statement) -> set[str]:
    """The globals that a function rebinds, or changes in place."""
    inner = [node for node in ast.walk(definition.node) if isinstance(node, ast.stmt)]
    declared = {name for node in inner if isinstance(node, ast.Global) for name in node.names}
    changed = {name for node in inner for name in _changed_in_place(node)}
    return declared | (changed & definition.reads_later)


def has_changing_state(definition: Statement) -> bool:
    """A class with a method that changes `self` after the object is made."""
    members = definition.node.body if isinstance(definition.node, ast.ClassDef) else []
    methods = [m for m in members if isinstance(m, ast.FunctionDef) and m.name != "__init__"]
    return any("self" in _changed_in_place(line) for method in methods for line in method.body)


def read_before_bound(found: list[Statement]) -> set[str]:
    names: set[str] = set()
    for statement in reversed(found):
        match statement.node:
            case ast.Assign():
                names = (names - statement.binds) | statement.reads
            case ast.For(target=target, iter=items):
                names = (names | statement.reads) - _names_in(target) | _names_in(items)
            case _:
                names |= statement.reads
    return names


def _names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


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
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return all(isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef) for node in body)


def defined_functions(source: str) -> set[str]:
    return {name for name, _, _ in _LOOSE_BINDING.findall(source) if name}


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        if source.lstrip().startswith("%%") and not _PYTHON_CELL_MAGIC.match(source):
            return ast.parse("")
        return ast.parse(_OTHER_MAGIC.sub(r"\1pass", _WRAPPING_MAGIC.sub(r"\1", source)))


def _statement(node: ast.stmt) -> Statement:
    # The compiler has already worked out every scope, so ask the bytecode.
    code = compile(ast.Module([node], []), "<cell>", "exec", dont_inherit=True)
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
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
    for child in ast.iter_child_nodes(node):
        yield from _changed_in_place(child)
