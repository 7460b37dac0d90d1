"""What the docs say that a memory does, in plain Python. It imports nothing of the engine's."""

from dataclasses import dataclass, field

USERS = ("ana", "ben", "cy")


@dataclass(eq=False)
class Row:
    id: str
    text: str
    wiki: str
    page: str
    owner: str
    sender: str
    allow: frozenset
    status: str = "active"
    day: int = 0
    successor: Row | None = None
    is_duplicate: bool = False
    before_forgetting: str = "active"
    hint: Row | None = None
    on_page: bool = True
    past: set = field(default_factory=set)
    """The texts and pages that it has had."""

    @property
    def readers(self):
        return {self.owner, self.sender, *self.allow}

    @property
    def scope(self):
        """Texts that differ only in case and a full stop are repeats, and no others are."""
        return self.wiki, self.owner, self.page == "rules.md", self.text.lower().rstrip(".")

    def reaches(self, allow):
        return "global" in self.allow or allow <= self.readers


class Model:
    def __init__(self, serves_everyone):
        self.serves_everyone = serves_everyone
        self.rows = []
        self.groups = {}
        self.wikis = {user: (f"user:{user}", frozenset()) for user in USERS}
        self.brought_back = {}
        """For each row, those that it once superseded and that someone then restored."""

    def principals(self, user):
        groups = {f"group:{name}" for name, members in self.groups.items() if user in members}
        return {f"user:{user}", "global", *groups}

    def reads(self, user, row):
        return bool(self.principals(user) & row.readers)

    def has_access(self, user, wiki):
        owner, shared_with = self.wikis.get(wiki, (None, ()))
        return bool(self.principals(user) & {owner, *shared_with})

    def may_change(self, user, row):
        return row.owner in self.principals(user) or row.sender == f"user:{user}"

    def may_write(self, user, row):
        is_third_party = row.owner != self.wikis[row.wiki][0]
        return (
            self.may_change(user, row)
            and self.has_access(user, row.wiki)
            and (not is_third_party or self.has_access(user, name(row.owner)))
        )

    def may_allow(self, user, row, allow):
        return row.owner in self.principals(user) or allow <= row.readers

    def active(self):
        return [row for row in self.rows if row.status == "active"]

    def draft(self, user, text, wiki, page, allow):
        """An empty `allow` is private, and None is the wiki's default."""
        owner, shared_with = self.wikis[wiki]
        if allow == frozenset() and owner.startswith("group:"):
            owner = f"user:{user}"
        allow = shared_with if allow is None else allow
        return Row("", text, wiki, page, owner, f"user:{user}", allow)

    def correction(self, user, old, text):
        new = Row("", text, old.wiki, old.page, old.owner, f"user:{user}", old.allow)
        teller = name(old.sender)
        if not self.reads(teller, new) and self.has_access(teller, old.wiki):
            new.allow |= {old.sender}
        return new

    def repeated_by(self, new):
        return [
            row
            for row in self.active()
            if row.scope == new.scope
            and self.reads(name(new.sender), row)
            and row.reaches(new.allow)
        ]

    def interchangeable(self, one, other):
        pairs = (one, other), (other, one)
        kept_apart = any({one, other} <= {row, *back} for row, back in self.brought_back.items())
        return (
            one.scope == other.scope
            and not kept_apart
            and all(a.reaches(b.allow) and self.reads(name(b.sender), a) for a, b in pairs)
        )

    def supersede(self, old, new, is_duplicate=False):
        old.status, old.successor, old.is_duplicate = "superseded", new, is_duplicate

    def forget(self, row):
        if row.status in ("active", "superseded", "staged"):
            row.before_forgetting, row.status = row.status, "forgotten"

    def purge(self, row):
        row.text, row.status = "", "skipped" if row.status == "skipped" else "forgotten"
        for other in self.rows:
            is_same_text = other.status == "skipped" or other.is_duplicate
            if other.text and other.successor is row and is_same_text:
                self.purge(other)

    def restore(self, row):
        if row.status == "forgotten":
            row.status, row.on_page = row.before_forgetting, True
        elif row.status in ("superseded", "skipped"):
            self.brought_back.setdefault(row.successor, set()).add(row)
            row.status, row.successor, row.is_duplicate, row.on_page = "active", None, False, True

    def belongs_on_page(self, row):
        """On a shared store, a home holds only what one of its users may read there."""
        return self.serves_everyone or any(
            self.reads(user, row) and self.has_access(user, row.wiki) for user in USERS
        )


def name(principal):
    return principal.partition(":")[2]
