"""What the docs say that a memory does, in plain Python. It imports nothing of the engine's."""

from dataclasses import dataclass, field, replace
from itertools import count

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
    writer: str | None = None
    """Who last edited it."""
    ended_meanwhile: list = field(default_factory=list)
    """While it is staged: each row that was retired or edited, with the text that it had."""
    said_at: int = 0
    edited_at: int = 0
    shared_at: int = 0

    @property
    def readers(self):
        return {self.owner, self.sender, *self.allow}

    @property
    def scope(self):
        """Texts that differ only in case and a full stop are repeats, and no others are."""
        return self.wiki, self.owner, self.page == "rules.md", self.text.lower().rstrip(".")

    @property
    def is_repeat(self):
        return self.status == "skipped" or self.is_duplicate

    def reaches(self, allow):
        return "global" in self.allow or allow <= self.readers


class Model:
    def __init__(self, serves_everyone):
        self.serves_everyone = serves_everyone
        self.rows = []
        self.clock = count(1)
        self.groups = {}
        self.wikis = {user: (f"user:{user}", frozenset()) for user in USERS}
        self.brought_back = {}
        """For each row, those that it once superseded and that someone then restored."""

    def principals(self, user):
        groups = {f"group:{name}" for name, members in self.groups.items() if user in members}
        return {f"user:{user}", "global", *groups}

    def stands_for(self, principal):
        is_user = principal.startswith("user:")
        return self.principals(name(principal)) if is_user else {principal, "global"}

    def reads(self, user, row):
        return bool(self.principals(user) & row.readers)

    def is_reader(self, principal, row):
        return bool(self.stands_for(principal) & row.readers)

    def is_inside(self, principal, wiki):
        owner, shared_with = self.wikis[wiki]
        return bool(self.stands_for(principal) & {owner, *shared_with})

    def has_access(self, user, wiki):
        owner, shared_with = self.wikis.get(wiki, (None, ()))
        return bool(self.principals(user) & {owner, *shared_with})

    def may_change(self, user, row):
        if row.sender == f"user:{user}":
            return self.has_access(user, row.wiki)
        return row.owner in self.principals(user)

    def may_forget(self, user, row):
        return self.may_change(user, row) or row.owner == row.sender == f"user:{user}"

    def take_off(self, row, gone, writer):
        """Those who have lost access read only what they wrote, and nobody gains by it."""
        staying = sorted(row.readers - gone)

        def stays(principal):
            return principal not in gone and self.stands_for(principal).intersection(staying)

        row.allow -= gone
        if staying and row.owner in gone:
            wiki_owner = self.wikis[row.wiki][0]
            row.owner = wiki_owner if stays(wiki_owner) else row.sender
        if staying and row.sender in gone and writer != row.sender:
            row.sender = next(filter(stays, (writer, row.owner, *staying)))
            row.owner = row.sender if row.owner in gone else row.owner

    def edit(self, row, user, text):
        self.end(row)
        if not self.is_inside(row.sender, row.wiki):
            is_inside = self.has_access(user, row.wiki)  # Anyone's upkeep takes in a hand edit.
            self.take_off(
                row, {row.sender}, f"user:{user}" if is_inside else self.wikis[row.wiki][0]
            )
        row.past.add(row.text)
        row.text, row.writer, row.edited_at = text, f"user:{user}", next(self.clock)

    def end(self, row):
        for claim in self.rows if row.status in ("active", "staged") else ():
            if claim.status == "staged":
                claim.ended_meanwhile.append((row, row.text))

    def repeats_retired(self, claim):
        """What it would have been skipped for, had it been captured live."""
        return [
            row
            for row, text in claim.ended_meanwhile
            if row.text and not row.is_repeat and not claim.hint
            if row.text != text or row.status not in ("active", "staged")
            if self.covers(replace(row, text=text), claim)
        ]

    def target(self, claim):
        """The fact that a hinted claim supersedes, if any."""
        row, user, seen = claim.hint, name(claim.sender), {claim}
        while row and row not in seen and row.status != "forgotten":
            seen.add(row)
            if row.status == "active":
                is_as_named = row is claim.hint and row.shared_at < claim.said_at
                audience = () if is_as_named else (row.owner, *row.allow)
                is_sure = all(self.is_reader(one, claim) for one in audience)
                is_sure &= row.edited_at < claim.said_at and self.may_change(user, row)
                return row if is_sure else None
            if (new := row.successor) and not row.is_repeat:
                is_own = new.sender == claim.sender and new.said_at < claim.said_at
                row = new if is_own else None
            else:
                row = new
        return None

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
        if allow == frozenset():
            owner = f"user:{user}"
        allow = shared_with if allow is None else allow
        return Row("", text, wiki, page, owner, f"user:{user}", allow)

    def correction(self, user, old, text):
        new = Row("", text, old.wiki, old.page, old.owner, f"user:{user}", old.allow)
        if not self.is_reader(old.sender, new) and self.is_inside(old.sender, old.wiki):
            new.allow |= {old.sender}
        return new

    def repeated_by(self, new):
        return [row for row in self.active() if self.covers(row, new)]

    def covers(self, row, new):
        return row.scope == new.scope and self.is_reader(new.sender, row) and row.reaches(new.allow)

    def interchangeable(self, one, other):
        pairs = (one, other), (other, one)
        kept_apart = any({one, other} <= {row, *back} for row, back in self.brought_back.items())
        return (
            one.scope == other.scope
            and not kept_apart
            and all(a.reaches(b.allow) and self.is_reader(b.sender, a) for a, b in pairs)
        )

    def supersede(self, old, new, is_duplicate=False):
        old.status, old.successor, old.is_duplicate = "superseded", new, is_duplicate

    def forget(self, row):
        if row.status in ("active", "superseded", "staged"):
            self.end(row)
            row.before_forgetting, row.status = row.status, "forgotten"

    def purge(self, row):
        row.text, row.status = "", "skipped" if row.status == "skipped" else "forgotten"
        row.is_duplicate = False

    def restore(self, row):
        if row.status == "forgotten":
            row.status, row.on_page = row.before_forgetting, True
            if row.status == "staged":
                row.ended_meanwhile, row.said_at = [], next(self.clock)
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
