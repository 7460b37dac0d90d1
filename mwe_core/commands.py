"""What a plugin needs to add a command or a front end that behaves like the built-in ones."""

from mwe_core.cli.options import Reply, command
from mwe_core.cli.output import plain, safe, when
from mwe_core.model.facts import KINDS, short_id
from mwe_core.text.differences import differences

__all__ = ["KINDS", "Reply", "command", "differences", "plain", "safe", "short_id", "when"]
