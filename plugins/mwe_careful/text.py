"""A text's tokens, and what else about it a rule may ask. Each answer is worked out on demand."""

import re
from functools import cached_property
from itertools import accumulate

from mwe_careful.language import is_in, likeliest_language, starts_phrase
from mwe_careful.tokens import tokens_of

_ENDS_SENTENCE = re.compile(r"[.!…\n]").search
_ANY_QUOTE = re.compile("""['"‘’‚‛‹›“”„‟«»「」『』]""")
_FREE_QUOTE = re.compile(rf"(?<!\S){_ANY_QUOTE.pattern}(?=[.,]?(?!\S))")
_FEWEST_TITLE_WORDS = 3
_LONGEST_LEAD = 4  # Tokens before a sentence's first word, such as a bullet, a box and a quote.
_LONGEST_ITEM = 4


class Text:
    def __init__(self, text: str) -> None:
        self._written = text
        self._cut = tokens_of(text)
        self.tokens = self._cut.words

    def token(self, at: int) -> str:
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    @cached_property
    def words(self) -> list[str]:
        return [token for token in self.tokens if token[0].isalpha()]

    @cached_property
    def gaps(self) -> list[str]:
        """The spacing and punctuation before each token, and after the last."""
        return self._cut.gaps()

    def gap_among(self, first: int, last: int) -> int:
        """Of the gaps around a dropped article, the one that holds more than a space."""
        return next((at for at in range(first, last) if self.gaps[at].strip(" ")), last)

    @cached_property
    def likely_language(self) -> str:
        return likeliest_language(self.tokens)

    @cached_property
    def language(self) -> str | None:
        """This loads a dictionary."""
        return self.likely_language if is_in(self.likely_language, self.tokens) else None

    @cached_property
    def shouts(self) -> bool:
        """Typed in capitals or with caps lock on."""
        return not any(token[1:] != token[1:].upper() for token in self.tokens)

    @cached_property
    def is_title(self) -> bool:
        return len(self.words) >= _FEWEST_TITLE_WORDS and all(w[0].isupper() for w in self.words)

    @cached_property
    def is_lower(self) -> bool:
        return all(word == word.lower() for word in self.words)

    @property
    def is_styled(self) -> bool:
        """Whether a capital means nothing, since every word has one."""
        return self.shouts or self.is_title

    @cached_property
    def is_list(self) -> bool:
        """Several short lines, which no wrapping of a sentence gives."""
        lines = self._written.strip().splitlines()
        return len(lines) > 2 and all(len(line.split()) <= _LONGEST_ITEM for line in lines)

    @cached_property
    def is_one_clause(self) -> bool:
        """Nothing but words and numbers, with no mark between them."""
        return all(map(str.isalnum, self.tokens)) and not "".join(self.gaps[:-1]).strip()

    @cached_property
    def lone_quotes(self) -> list[str]:
        """A quotation mark that stands alone, as it was written. It quotes nothing."""
        is_alone = len(_ANY_QUOTE.findall(self._written)) == 1
        return _FREE_QUOTE.findall(self._written) if is_alone else []

    def is_quoted(self, at: int) -> bool:
        """Whether the gap before this token lies between quotation marks."""
        before = self._quotes_before
        return before[at] % 2 == 1 and before[at] < before[-1]

    @cached_property
    def _quotes_before(self) -> list[int]:
        return list(accumulate((token == '"' for token in self.tokens), initial=0))

    def starts_sentence(self, at: int) -> bool:
        for first in range(at, at - _LONGEST_LEAD - 1, -1):
            before = self.token(first - 1)
            if first == 0 or before in "?!.¿" or _ENDS_SENTENCE(self.gaps[first]):
                return True
            if any(map(str.isalpha, before)) or (before.isdigit() and first == at):
                break
        # "Note: Buy milk", but not "Wifi: Sommer".
        return ":" in self.gaps[at] and self.token(at + 1).islower()

    def starts_phrase(self, at: int) -> bool:
        """Whether the token is an article, a conjunction or the like, and no name."""
        word = self.token(at)
        if word == "I" or self.is_styled or self.starts_sentence(at):
            word = word.lower()
        return starts_phrase(self.likely_language, word)
