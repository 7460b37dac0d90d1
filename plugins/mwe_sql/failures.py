"""What either store says when its database is not the one that the process opened."""

from mwe_core import StoreError


def missing(store: object) -> StoreError:
    return StoreError(
        f"The store {store} is missing, though this process had it open. Put it back or restore a "
        "backup. To import an archive or start afresh, restart mwe first."
    )


def other_format() -> StoreError:
    return StoreError(
        "The store's format changed while this process had it open, so nothing was done. If a "
        "newer release has upgraded it, restart with that release. Otherwise try again."
    )
