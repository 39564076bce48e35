"""Lets an operation take a record that the store keeps, without declaring its fields twice."""

from dataclasses import dataclass
from typing import Any

import msgspec
from pydantic_core import CoreSchema, core_schema


@dataclass(frozen=True)
class StructArgument:
    """`Annotated[Usage, StructArgument(Usage)]` is checked by the limits that `Usage` declares."""

    kind: type[msgspec.Struct]

    def __get_pydantic_core_schema__(self, *_: object) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self._convert)

    def __get_pydantic_json_schema__(self, *_: object) -> Any:
        [schema], components = msgspec.json.schema_components([self.kind], ref_template="{name}")
        return _inline(schema, components)

    def _convert(self, value: object) -> msgspec.Struct:
        # Making a struct checks nothing, and encoding finds text that is not valid Unicode.
        try:
            return msgspec.json.decode(msgspec.json.encode(value), type=self.kind)
        except (msgspec.ValidationError, TypeError, OverflowError, RecursionError) as error:
            raise ValueError(str(error)[:300]) from None


def _inline(schema: Any, components: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_inline(item, components) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inline(components[schema["$ref"]], components)
    return {key: _inline(value, components) for key, value in schema.items()}
