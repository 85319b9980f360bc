"""The base of the table's messages, of all that is read from files and requests, and of other frozen records."""

from typing import dataclass_transform

from msgspec import Struct, field


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, forbid_unknown_fields=True):
    """Like a frozen dataclass. There are some 200, and as dataclasses they would take longer to load than OpenCV.

    A key that is not a field is refused, so that a misspelling is never ignored.
    """
