"""Finds words that stand where a value does, as in "branch Main" or "the login is anab"."""

from mwe_careful.language import SECRET_WORDS
from mwe_careful.text import Text
from mwe_core.text import STOP_WORDS

# What one of these names is a value however it is written.
_EXACT_LABELS = frozenset(
    {"branch", "tag", "username", "login", "ssid", "hostname", "filename", "variable", "column"}
    | {"command", "flag", "function", "macro", "method", "genotype", "secret", "token", "pin"}
    | {"id", "identifier", "regex", "prefix", "suffix", *SECRET_WORDS}
)
# These are everyday words too ("the key is lost"), so only a capital or a digit shows a value.
_LABELS = _EXACT_LABELS | frozenset(
    {"key", "code", "user", "account", "file", "folder", "directory", "table", "field", "class"}
    | {"bucket", "database", "schema", "host", "server", "network", "wifi", "wi-fi", "repo"}
    | {"repository", "package", "module", "namespace", "queue", "channel", "label", "symbol"}
    | {"unit", "gene", "allele", "value", "answer", "result", "string", "mode", "named"}
)
# A "key" or "code" of one of these kinds is a secret.
_SECRET_KINDS = frozenset({"wifi", "wi-fi", "network", "api", "access", "recovery", "license"})
_LINKS = frozenset({"is", "are", "was", "now", "called", "=", "ist", "es", "est", "è", "é"})
_FARTHEST_LABEL = 7


def is_value(text: Text, at: int) -> bool:
    word = text.token(at)
    if word.lower() in STOP_WORDS or (label := _label_of(text, at)) is None:
        return False
    if word[:1].isdigit() or (word != word.lower() and not text.is_styled):
        return True
    ends_clause = at + 1 == len(text.tokens) or text.gaps[at + 1].strip() != ""
    return label in _EXACT_LABELS and (ends_clause or at == 0)


def is_label(word: str) -> bool:
    return word.lower() in _LABELS


def _label_of(text: Text, at: int) -> str | None:
    """The word that says what kind of value this would be."""
    if at == 0:  # "Main is the branch"
        last = text.tokens[-1].lower()
        is_defined = text.token(1).lower() in _LINKS and text.token(2).lower() in ("the", "my")
        return last if is_defined and last in _EXACT_LABELS else None
    previous, marks = text.token(at - 1).lower(), text.gaps[at].strip()
    if marks not in ("", ":"):
        return None
    if previous in _LABELS:
        return _label_at(text, at - 1)
    if not (marks or previous in _LINKS or previous in ("to", "as")):
        return None
    # "Give the key to Ana" sets no value.
    labels = _LABELS if marks or previous in _LINKS else _EXACT_LABELS
    for earlier in range(at - 2, max(-1, at - 2 - _FARTHEST_LABEL), -1):
        if text.gaps[earlier + 1].strip():
            break
        if (word := _label_at(text, earlier)) in labels:
            return word
    return None


def _label_at(text: Text, at: int) -> str:
    word = text.token(at).lower()
    is_secret = word in ("key", "code") and text.token(at - 1).lower() in _SECRET_KINDS
    return "secret" if is_secret else word
