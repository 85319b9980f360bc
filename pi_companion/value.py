"""Plain data: the base classes of facts, messages, files and requests, and the type of their JSON."""

from typing import Any, TypeAlias, dataclass_transform

from msgspec import Struct, field

Json: TypeAlias = dict[str, Any]
"""A JSON object as Python holds it."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, forbid_unknown_fields=True):
    """A frozen record that msgspec can turn into JSON and back.

    A key that is not a field is refused, so that a misspelling is never ignored.
    """


class TaggedEvent(Value, tag_field="event"):
    """An event that a recording can hold. Each names its own tag, which its JSON holds under the key "event"."""
