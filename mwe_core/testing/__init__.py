"""The conformance kit. Subclass the class for your seam as `Test...`, and give its one fixture.

It needs pytest, which nothing else in mwe imports.
"""

import pytest

pytest.register_assert_rewrite(
    *(f"{__name__}.{name}" for name in ("matching", "store_indexes", "store_locks", "store_rows"))
)

from mwe_core.testing.matching import CuratorTests, EmbedderTests, MetricTests  # noqa: E402
from mwe_core.testing.store import StoreTests  # noqa: E402

__all__ = ["CuratorTests", "EmbedderTests", "MetricTests", "StoreTests"]
