"""Every error that mwe raises on purpose. A message names the cause and the next step."""


class MweError(Exception):
    """The base of all mwe errors."""


class InvalidInput(MweError):
    """A name, date, setting or file cannot be understood."""


class EmptyBody(InvalidInput):
    """The text is blank."""


class BodyContainsMarker(InvalidInput):
    """The text holds `{{` or `}}`, which mark regions in a page."""


class UnsafePagePath(InvalidInput):
    """The page path is not portable, or leads out of the wiki."""


class PageCaseConflict(InvalidInput):
    """The page differs only by letter case from an existing or reserved one."""


class LimitExceeded(InvalidInput):
    """The input is past a stated limit."""


class FactNotFound(MweError):
    """No fact that the acting user may read has this id."""


class PreviousFactNotFound(FactNotFound):
    """The fact to supersede is unknown or already retired."""


class AccessDenied(MweError):
    """The acting user may not do this."""


class CaptureVetoed(MweError):
    """A plugin refused the text."""


class WikiError(MweError):
    """A wiki, group or page is missing, taken or cannot be written."""


class StoreError(MweError):
    """The store failed."""


class ReindexNeeded(StoreError):
    """The index was built with another metric or embedder than the settings name."""


class EmbedderError(MweError):
    """The embedder failed or returned something other than one vector for each text."""


class PluginError(MweError):
    """A plugin that was asked for is missing or broken."""


def require_text(value: object, what: str) -> None:
    if not isinstance(value, str):
        raise InvalidInput(f"{what} must be a string, not {type(value).__name__}.")
