"""The API's description. Run as a module, it prints that of every route, for the app's TypeScript types."""

import json
from collections.abc import Iterator
from typing import Any

from fastapi import FastAPI


def describe_public(app: FastAPI) -> dict[str, Any]:
    """Without the app's own routes and their shapes, so that no generated client comes to depend on them."""
    description = describe(app)
    paths = {path: operations for path, operations in description["paths"].items() if not path.startswith("/app/")}
    shapes = description["components"]["schemas"]
    used = {name: shapes[name] for name in sorted(_reached(paths, shapes, set()))}
    return description | {"paths": paths, "components": description["components"] | {"schemas": used}}


def describe(app: FastAPI) -> dict[str, Any]:
    """FastAPI's own description, corrected for how `to_record` writes a reply."""
    description = FastAPI.openapi(app)
    shapes = description["components"]["schemas"]
    replies = [operation["responses"] for path in description["paths"].values() for operation in path.values()]
    for name in _reached(replies, shapes, set()):
        shapes[name]["required"] = list(shapes[name].get("properties", ()))  # a default is never left out
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return description | {"security": [{}, {"token": []}]}


def _reached(part: object, shapes: dict[str, Any], seen: set[str]) -> Iterator[str]:
    if isinstance(part, dict) and (name := str(part.get("$ref", "")).rpartition("/")[2]) and name not in seen:
        seen.add(name)
        yield name
        yield from _reached(shapes[name], shapes, seen)
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _reached(inner, shapes, seen)


if __name__ == "__main__":
    from tieout.web.app import create_app

    print(json.dumps(describe(create_app()), indent=1))
