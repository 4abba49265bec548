"""The public routes are frozen. A release may add to promised.txt, and may change nothing that is in it."""

import json
from pathlib import Path

PROMISED = Path(__file__).with_name("promised.txt")


def kind(schema):
    match schema:
        case {"$ref": reference}:
            return reference.rpartition("/")[2]
        case {"anyOf": choices}:
            return " | ".join(map(kind, choices))
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"const": value}:
            return json.dumps(value)
        case {"items": item}:
            return f"[{kind(item)}]"
    return schema["type"]


def field(name, schema, is_required):
    """With `?` if it may be left out, and then with its default and its bounds."""
    terms = [f"{key} {json.dumps(schema[key])}" for key in ("default", "minimum", "maximum") if key in schema]
    return f"  {name}: {kind(schema)}" if is_required else ", ".join([f"  {name}?: {kind(schema)}", *terms])


def outline(description):
    for path, operations in description["paths"].items():
        for verb, operation in operations.items():
            yield f"{verb.upper()} {path}, as {operation['operationId']}"
            for each in operation.get("parameters", ()):
                yield field(f"{each['in']} {each['name']}", each["schema"], each["required"])
            for part, message in {"body": operation.get("requestBody", {}), **operation["responses"]}.items():
                forms = [f"{kind(form['schema'])} as {media}" for media, form in message.get("content", {}).items()]
                if message and part not in ("4XX", "5XX"):
                    yield f"  {part}: {', '.join(forms) or 'nothing'}"
    for name, shape in description["components"]["schemas"].items():
        yield name + ", and no other fields" * (shape.get("additionalProperties") is False)
        for each, schema in shape.get("properties", {}).items():
            yield field(each, schema, each in shape.get("required", ()))


def test_the_routes_their_parameters_and_their_replies_are_as_promised(empty_server):
    described = outline(empty_server.get("/openapi.json").json())
    assert list(described) == PROMISED.read_text("utf-8").splitlines()
