"""A note with no id goes by its name, or by its path while another file has that name."""

from collections.abc import Callable, Collection, Iterator

from mwe_core.notes.note import Note


def with_former_ids(
    notes: Collection[Note], texts_of: Callable[[str], Collection[str] | None]
) -> Iterator[Note]:
    """A note whose id is new takes its other one, if the fact with that id has had its text.

    `texts_of` gives None for an id that no fact has.
    """
    taken = {note.id for note in notes}
    for note in notes:
        for other in note.ids[1:]:
            if other not in taken and texts_of(note.id) is None:
                texts = texts_of(other) or ()
                if note.completed(None, texts).text in texts:
                    taken.add(other)
                    note = note._replace(id=other)
        yield note
