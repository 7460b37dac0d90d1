"""The names that files and other tools give to a row's fields, as `column_name` spells them."""

from collections.abc import Mapping

# For each field, the first name that has a value counts.
NAMES = {
    "text": ("text", "fact", "memory", "content", "body", "note", "facts", "notes"),
    "topics": ("topics", "topic", "tags", "categories"),
    "created": ("created", "created_at"),
    "verified": ("verified", "updated_at"),
    "valid_to": ("valid_to", "expiration_date"),
    "author": ("author", "speaker"),
    # What a user told two agents is the same thing, so an agent or a run counts only with no user.
    "whose": (
        *("user_id", "userid", "user", "user_name", "username"),
        *("agent_id", "agentid", "run_id", "runid"),
    ),
}


def column_of(record: Mapping[str, object], field: str) -> str | None:
    for name in NAMES.get(field, (field,)):
        if record.get(name) not in (None, ""):
            return name
    return None
