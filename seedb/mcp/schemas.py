"""A field as JSON Schema, in the plain subset that every model's API takes: no $ref, anyOf or tuples."""

from typing import Any

from msgspec import Struct, inspect

_NAMES = {
    inspect.StrType: "string",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.DictType: "object",
}


def described_fields(kind: type[Struct]) -> dict[str, dict[str, Any]]:
    """The schema of each field that has a description. The others are for seedb's own use."""
    found = inspect.type_info(kind)
    assert isinstance(found, inspect.StructType)
    schemas = {}
    for field in found.fields:
        if isinstance(field.type, inspect.Metadata) and (extra := field.type.extra_json_schema):
            usual = (
                {"default": field.default} if field.default and isinstance(field.default, str | int) else {}
            )
            schemas[field.name] = {**_schema(field.type), "description": extra["description"], **usual}
    return schemas


def _schema(kind: inspect.Type) -> dict[str, Any]:
    match kind:
        case inspect.Metadata():
            return _schema(kind.type)
        case inspect.UnionType():
            return _schema(kind.types[0])
        case inspect.LiteralType():
            return {"type": "string", "enum": list(kind.values)}
        case inspect.ListType():
            return {"type": "array", "items": _schema(kind.item_type)}
        case inspect.TupleType():
            size = len(kind.item_types)
            return {"type": "array", "items": _schema(kind.item_types[0]), "minItems": size, "maxItems": size}
    return {"type": _NAMES.get(type(kind), "string")}
