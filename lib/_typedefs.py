"""The types that site modules share."""

from collections.abc import AsyncGenerator
from typing import Any, TypeAlias

import seedb

# A site's own data, whose shape is checked as it is read.
Json: TypeAlias = Any
# A part of what `seedb.parse_html` gives.
Element: TypeAlias = Any
Params: TypeAlias = dict[str, Any]
Record: TypeAlias = dict[str, Any]
Records: TypeAlias = AsyncGenerator[Record, None]
RecordPage: TypeAlias = seedb.ListPage[Record]
