"""What a store does with vectors. NumPy is imported only once there are any."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from mwe_core.seams import FactQuery, Vectors
from mwe_sql.database import Link
from mwe_sql.schema import vector_log

if TYPE_CHECKING:
    from mwe_sql.matrix import Ranking
    from mwe_sql.mirror import Mirror


class VectorIndex:
    """One for each store. A database with an index of its own extends it."""

    def put(self, link: Link, seqs: Sequence[int], rows: Vectors) -> None:
        from mwe_sql import vectors

        vectors.log(link, seqs)
        vectors.put(link, seqs, rows)

    def facts_changed(self, link: Link, seqs: Sequence[int]) -> None:
        # An empty log means that there are no vectors.
        if link.last_seq(vector_log):
            from mwe_sql import vectors

            vectors.log(link, seqs)

    def remove(self, link: Link, seqs: Sequence[int]) -> None:
        from mwe_sql import vectors

        vectors.remove(link, seqs)
        self.facts_changed(link, seqs)

    def clear(self, link: Link) -> None:
        from mwe_sql import vectors

        vectors.clear(link)

    def of(self, link: Link, ids: Sequence[str]) -> Vectors:
        from mwe_sql import vectors

        return vectors.of(link, ids)

    def nearest(self, link: Link, rows: Vectors, query: FactQuery, limit: int) -> list[Ranking]:
        return self._mirror.nearest(link, rows, query, limit)

    def release(self) -> None:
        """Let go of the copy in memory."""
        vars(self).pop("_mirror", None)

    @cached_property
    def _mirror(self) -> Mirror:
        from mwe_sql.mirror import Mirror

        return Mirror()
