"""A query may give a company or a period on the whole or on its leaves. Either way, it means the same."""

from dataclasses import replace

from tieout.language.query import Query
from tieout.resolve.scope import Scope, UnresolvedError

_KEYS = ("co", "at")


def with_ranges_on_leaves(query: Query) -> Query:
    """An `each` of the whole is that of every leaf which has no such setting of its own."""
    for key, each in query.settings:
        if isinstance(each, Query):
            if not (bare := [leaf for leaf in query.leaves if key not in dict(leaf.settings)]):
                raise UnresolvedError(f'The question asks nothing of each of "{each.words()}".')
            for leaf in bare:
                query = query.replacing(leaf, replace(leaf, settings=(*leaf.settings, (key, each))))
    return query


def with_shared_in_scope(node: Query, scope: Scope) -> tuple[Query, Scope]:
    """A company or a period that all the leaves name is the scope's."""
    for key in _KEYS:
        if len(said := {leaf.spans(key) for leaf in node.leaves}) == 1 and (spans := said.pop()):
            shared = tuple((key, span) for span in spans)
            scope = scope.within(Query("x", settings=shared))
            for leaf in node.leaves:
                bare = replace(leaf, settings=tuple(each for each in leaf.settings if each not in shared))
                node = node.replacing(leaf, bare)
    return node, scope
