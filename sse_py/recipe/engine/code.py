"""A digest of the code that a name depends on, so that an edit makes stale just what it changes.

The source is read and not imported, since the recipe's two environments cannot import each other's
steps. Comments, docstrings and layout do not count.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sse_py.core.files import digest_of

SOURCE_ROOT = Path(__file__).parents[3]
PLUMBING = (
    *(f"sse_py.core.{name}" for name in ("cancelling", "config", "errors", "progress", "threads")),
    "sse_py.recipe.engine.",
    "sse_py.corpus.summary",
)
"""Modules that change no result. The configuration's values are in a stamp already."""
WHOLE_MODULE = "*"

Name = tuple[str, str]


@cache
def code_digest(root: str) -> str:
    """`root` is `module:name`. It covers that definition and all that it uses in the package."""
    module, name = root.split(":")
    todo, found = [(module, name)], {}
    while todo:
        if (place := todo.pop()) not in found and not place[0].startswith(PLUMBING):
            found[place], used = _definition(*place)
            todo += used
    return digest_of(sorted(filter(None, found.values())))


@cache
def _definition(module: str, name: str) -> tuple[str, list[Name]]:
    """A digest of the statements that bind a name, and the names that they use."""
    statements, imports = _scope(module)
    if name == WHOLE_MODULE:
        return "", [(module, own) for own in statements]
    if name not in statements:
        is_submodule = _source_of(f"{module}.{name}") is not None
        return "", [(f"{module}.{name}", WHOLE_MODULE)] if is_submodule else imports.get(name, [])
    nodes = [node for statement in statements[name] for node in _nodes(statement)]
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    return digest_of(list(map(_describe, nodes))), [(module, own) for own in used]


@cache
def _scope(module: str) -> tuple[dict[str, list[ast.stmt]], dict[str, list[Name]]]:
    """The top-level statements and the package's imports, by the names that they bind."""
    path = _source_of(module)
    tree = ast.parse(path.read_bytes() if path else "")
    statements: dict[str, list[ast.stmt]] = defaultdict(list)
    imports = defaultdict(list)
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            statements[statement.name].append(statement)
        elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            for node in (node for target in targets for node in ast.walk(target)):
                if isinstance(node, ast.Name):
                    statements[node.id].append(statement)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module and _source_of(node.module):
            for alias in node.names:
                imports[alias.asname or alias.name].append((node.module, alias.name))
    return dict(statements), dict(imports)


@cache
def _source_of(module: str) -> Path | None:
    stem = SOURCE_ROOT.joinpath(*module.split("."))
    paths = (stem.with_suffix(".py"), stem / "__init__.py")
    return next(filter(Path.is_file, paths), None) if module.startswith("sse_py") else None


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Each node before its children. Docstrings are left out."""
    if not _is_docstring(node):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def _describe(node: ast.AST) -> str:
    """Its kind, its plain values, and how many children each field has, which fixes the nesting."""
    parts = [type(node).__name__]
    for field, value in ast.iter_fields(node):
        if isinstance(value, list):
            value = sum(not _is_docstring(child) for child in value) or None
        if value is not None:
            parts.append(field if isinstance(value, ast.AST) else f"{field}={value!r}")
    return " ".join(parts)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
