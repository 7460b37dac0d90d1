"""`dedup` and `compare` on data that is in memory."""

import pytest

from mwe_core import InvalidInput
from mwe_core.study import compare, dedup

MILK = ["Buy milk", "buy milk."]


class Frame:
    """Like a pandas frame, it iterates over the names of its columns."""

    def __init__(self, **columns):
        self._data = columns

    @property
    def columns(self):
        return list(self._data)

    def __iter__(self):
        return iter(self._data)

    def __getitem__(self, name):
        return self._data[name]


@pytest.mark.parametrize(
    ("source", "column"),
    [
        (Frame(id=[1, 2], text=MILK), None),
        (Frame(text=["a", "b"], Title=MILK), "title"),
        ({"text": MILK}, "text"),
        ([{"text": text} for text in MILK], None),
        (iter(MILK), None),
    ],
)
def test_a_table_is_read_by_its_rows(source, column):
    found = dedup(source, column=column)
    assert (found.rows, found.dropped) == (2, (2,))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (Frame(title=MILK), "has the columns title"),
        ({"first": "Buy milk", "second": "buy milk."}, "a list of values"),
        ({"text": MILK, "id": [1]}, "differ in length"),
        (Frame(text=["Buy milk", float("nan")]), "Line 2: nan is not text"),
        (5, "not int"),
    ],
)
def test_what_holds_no_column_of_texts_is_refused(source, cause):
    with pytest.raises(InvalidInput, match=cause):
        dedup(source)


def test_compare_takes_a_table():
    pairs = Frame(a=["Buy milk"] * 2, b=["buy milk.", "Buy tea"], duplicate=[True, False])
    (result,) = compare(pairs, metrics=["jaccard6"], curators=["careful"]).results
    assert (result.caught.count, result.wrongly_merged.count) == (1, 0)
