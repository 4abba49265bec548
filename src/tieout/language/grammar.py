"""Read a written query, and check that it is in the grammar and copies its words from its text."""

import ast
import re
from typing import NamedTuple

from tieout.language.query import Query


class QueryError(ValueError):
    """The query is not in the grammar."""


class Signature(NamedTuple):
    arguments: str  # a pattern over their kinds: "s" a span, "e" an operation, "c" a claim, "r" an `each`
    settings: str = ""


_SETTING = "co at shift"
WHOLES = {
    "ask": Signature("e", _SETTING),
    "claim": Signature("es?", _SETTING),
    "claims": Signature("cc+"),
    "says": Signature("s+", f"{_SETTING} of"),
    "nothing": Signature(""),
}
OPERATIONS = {
    "x": Signature("s+|s*rs*", "of basis without at co"),
    **dict.fromkeys(("add", "sub", "mul", "excl", "both"), Signature("ee+")),
    **dict.fromkeys(("div", "gt", "lt", "ge", "le", "eq"), Signature("ee")),
    **dict.fromkeys(("change", "growth", "cagr", "times", "up", "down"), Signature("e", "since")),
    **dict.fromkeys(("most", "least"), Signature("e", "rank top")),
    **dict.fromkeys(("words", "whether"), Signature("s+", "of co")),
    **dict.fromkeys(
        "margin per_share fall total mean series held low high mid positive negative".split(), Signature("e")
    ),
    **dict.fromkeys("breakdown rank which count every some why yearly".split(), Signature("e")),
    "share": Signature("ee?"),
    "sum_of": Signature("e", "where"),
    "num": Signature("s"),
    "show": Signature("s+"),
}
_EACH = {"each": Signature("s+", "but")}


def read_query(query: str, text: str) -> Query:
    """Raises QueryError, with the cause."""
    try:
        tree = ast.parse(query, mode="eval").body
    except SyntaxError as error:
        raise QueryError(f"it is no expression ({error.msg})") from error
    _check_call(tree, WHOLES, text)
    query_tree = _tree(tree)
    assert isinstance(query_tree, Query)
    return query_tree


def _tree(node: ast.expr) -> Query | str:
    if not isinstance(node, ast.Call):
        return str(ast.literal_eval(node))
    listed = (
        (each.arg, each.value.elts if isinstance(each.value, ast.List) else [each.value]) for each in node.keywords
    )
    settings = tuple((str(key), _tree(value)) for key, values in listed for value in values)
    return Query(ast.unparse(node.func), tuple(map(_tree, node.args)), settings)


def _check_call(node: ast.expr, allowed: dict[str, Signature], text: str) -> None:
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in allowed):
        raise QueryError(f"{ast.unparse(node)[:40]} cannot stand there")
    name, signature = node.func.id, allowed[node.func.id]
    kinds = "".join(_kind_of(argument, text) for argument in node.args)
    if not re.fullmatch(signature.arguments, kinds):
        raise QueryError(f"{name} cannot take these arguments")
    for setting in node.keywords:
        if setting.arg not in signature.settings.split():
            raise QueryError(f"{name} has no {setting.arg}")
        if setting.arg == "where":
            _check_call(setting.value, OPERATIONS, text)
        else:
            _check_setting(setting.value, setting.arg in ("of", "at", "co"), text)


def _kind_of(node: ast.expr, text: str) -> str:
    if isinstance(node, ast.Constant):
        _check_span(node, text)
        return "s"
    name = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    kind, allowed = {"claim": ("c", WHOLES), "says": ("c", WHOLES), "each": ("r", _EACH)}.get(name, ("e", OPERATIONS))
    _check_call(node, allowed, text)
    return kind


def _check_setting(node: ast.expr, may_range: bool, text: str) -> None:
    for part in node.elts if isinstance(node, ast.List) else [node]:
        if may_range and isinstance(part, ast.Call):
            _check_call(part, _EACH, text)
        else:
            _check_span(part, text)


def _check_span(node: ast.expr, text: str) -> None:
    span = node.value if isinstance(node, ast.Constant) else None
    if not (isinstance(span, str) and span.strip()):
        raise QueryError(f"{ast.unparse(node)[:40]} is no span")
    # "FY24Q3" and "2022-24" have no spaces between their words.
    before, after = (r"(?<![^\W\d])" * span[0].isalpha(), r"(?![^\W\d])" * span[-1].isalpha())
    if "||" in span or not re.search(f"{before}{re.escape(span)}{after}", text):
        raise QueryError(f"{span!r} is not in the text, in whole words")
