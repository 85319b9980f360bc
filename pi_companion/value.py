"""The base classes of facts, messages, and all that is read from files and requests."""

from typing import dataclass_transform

from msgspec import Struct, field


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, forbid_unknown_fields=True):
    """A frozen record that msgspec can turn into JSON and back.

    A key that is not a field is refused, so that a misspelling is never ignored.
    """


class TaggedEvent(Value, tag_field="event"):
    """An event that a recording can hold. Each names its own tag, which its JSON holds under the key "event"."""
