"""Where the home is, who acts, and `mwe.toml`."""

import getpass
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import field, frozen

from mwe_core.home import files
from mwe_core.model.errors import InvalidInput, WikiError

DEFAULTS = {
    "store": "sqlite",
    "metric": "jaccard6",
    "curator": "careful",
    "embedder": "none",
    "reranker": "none",
}

# What each kind of matching chooses for the seams that are not set themselves.
MATCHING: dict[str, dict[str, str]] = {
    "literal": {},
    "semantic": {"metric": "semantic", "curator": "nli", "embedder": "sentence-transformers"},
}

_KEYS = ("matching", *DEFAULTS, "threshold", "everyone")
_PASSWORD = re.compile(r"(://[^:/@]*:).*(?=@)|((?:password|key|token)=)[^&\s]*", re.IGNORECASE)
_SECRET_OPTION = re.compile(r"(password|key|secret|token)$", re.IGNORECASE)


@frozen
class Settings:
    parts: Mapping[str, str] = field(repr=False)
    """What is chosen for each seam."""
    matching: str
    threshold: float | None
    everyone: bool
    options: Mapping[str, Mapping[str, Any]] = field(repr=False)
    """Plugins' own tables."""

    def shown(self) -> dict[str, object]:
        """Every setting by its key, without secrets."""
        values: dict[str, object] = {
            "matching": self.matching,
            **self.parts,
            "threshold": self.threshold,
            "everyone": self.everyone or None,
        }
        for plugin, table in self.options.items():
            values |= {f"{plugin}.{name}": value for name, value in table.items()}
        return {key: _without_secret(key, value) for key, value in values.items()}


def find_home(home: str | os.PathLike[str] | None) -> Path:
    chosen = home or os.environ.get("MWE_HOME")
    if not chosen:
        from platformdirs import user_data_dir

        chosen = user_data_dir("mwe", appauthor=False)
    path = Path(os.path.abspath(os.path.expanduser(chosen)))
    if os.path.isfile(path):
        raise InvalidInput(f"The home {path} is a file. Name a folder.")
    return path


def default_user() -> str:
    try:
        return os.environ.get("MWE_USER") or "-".join(getpass.getuser().split())
    except KeyError, OSError:
        raise InvalidInput("There is no login name. Say who acts with --as or MWE_USER.") from None


def load(home: Path, chosen: Mapping[str, str]) -> Settings:
    """`chosen` overrides the environment, which overrides the file."""
    path = home / "mwe.toml"
    table = {key.lower(): value for key, value in _parse(path, tomllib.loads).items()}
    options = {key: value for key, value in table.items() if isinstance(value, dict)}
    for key in table:
        if key in DEFAULTS and not isinstance(table[key], str):
            raise InvalidInput(f"In {path}, {key} must be a name in quotes.")
        if key not in options:
            check_key(key, f" in {path}")
        elif strays := [name for name in options[key] if name.lower() in _KEYS]:
            # In TOML, a line that is added at the end belongs to the last table.
            raise InvalidInput(
                f"In {path}, {strays[0]} is under [{key}], where it has no effect. "
                "Move it above the first table."
            )
    matching = clean_matching(os.environ.get("MWE_MATCHING") or table.get("matching", "literal"))
    parts = {
        seam: chosen.get(seam) or os.environ.get(f"MWE_{seam.upper()}") or table.get(seam) or name
        for seam, name in (DEFAULTS | MATCHING[matching]).items()
    }
    parts = {seam: spec if ":" in spec else spec.strip().lower() for seam, spec in parts.items()}
    threshold = table.get("threshold")
    return Settings(
        parts,
        matching,
        None if threshold is None else clean_threshold(threshold),
        clean_flag(table.get("everyone", False)),
        options,
    )


def save(home: Path, key: str, value: object | None) -> None:
    """Set one key, or remove it, and keep the file's comments and layout."""
    import tomlkit

    path = home / "mwe.toml"
    document = _parse(path, tomlkit.parse)
    plugin, _, name = key.rpartition(".")
    table = document.setdefault(plugin, {}) if plugin else document
    name = next((spelling for spelling in table if spelling.lower() == name), name)
    if value is None:
        table.pop(name, None)
    else:
        table[name] = value
    try:
        files.replace(os.path.realpath(path), tomlkit.dumps(document).encode())
    except OSError as error:
        raise WikiError(f"Cannot write {path}: {error.strerror}.") from error


def check_key(key: str, where: str = "") -> None:
    plugin, dot, name = key.partition(".")
    is_option = plugin not in _KEYS and name not in _KEYS and re.fullmatch(r"[\w-]+", name)
    if not (is_option if dot else key in _KEYS):
        raise InvalidInput(
            f"Unknown setting {key!r}{where}. Use {', '.join(_KEYS)} or PLUGIN.OPTION."
        )


def clean_flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise InvalidInput(f"The setting everyone must be true or false, not {value!r}.")
    return value


def clean_matching(value: object) -> str:
    if (name := str(value).strip().lower()) not in MATCHING:
        raise InvalidInput(f"The matching {value!r} must be {' or '.join(MATCHING)}.")
    return name


def clean_threshold(value: Any) -> float:
    try:
        threshold = float(value)
    except TypeError, ValueError:
        threshold = 0
    if isinstance(value, bool) or not 0 < threshold <= 1:
        raise InvalidInput(f"The threshold {value!r} must be a number over 0 and at most 1.")
    return threshold


def option_value(text: str) -> object:
    """A typed-in option as TOML would read it, or else as plain text."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _parse(path: Path, parse: Any) -> Any:
    try:
        return parse(path.read_text("utf-8-sig") if path.exists() else "")
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidInput(
            f"Cannot read {path} as UTF-8 TOML: {error}. Mend or remove it."
        ) from None


def _without_secret(key: str, value: object) -> object:
    if _SECRET_OPTION.search(key):
        return "***"
    return _PASSWORD.sub(r"\1\2***", value) if isinstance(value, str) else value
