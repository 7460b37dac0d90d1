"""Every pair with 6-gram Jaccard of at least 0.85, from texts in memory to exactly checked pairs.

Needs `pip install rensa SetSimilaritySearch`. Name `peers`, `scale` or `crowds` to run only those.
Each run has a process of its own, and imports are not timed.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import datasketch
import rensa
from SetSimilaritySearch import all_pairs

from common import corpus, grams, mixed, table
from mwe_core.study import dedup

THRESHOLD = 0.85
LINES = 100_000


def mwe(texts, **options):
    with tempfile.TemporaryDirectory() as no_settings:
        pairs = dedup(texts, home=no_settings, **options).pairs
    return {(pair.a - 1, pair.b - 1) for pair in pairs if pair.similarity >= THRESHOLD}


def checked(sets, neighbours):
    pairs = ((a, b) for b, found in enumerate(neighbours) for a in found if a < b)
    return {
        (a, b)
        for a, b in pairs
        if (shared := len(sets[a] & sets[b])) / (len(sets[a]) + len(sets[b]) - shared) >= THRESHOLD
    }


def with_rensa(texts):
    sets = [grams(text) for text in texts]
    sketches = rensa.RMinHash.from_token_sets(sets, 128, 1)
    index = rensa.RMinHashLSH(THRESHOLD, 128, 16)
    index.insert_many(sketches)
    return checked(sets, index.query_all(sketches))


def with_datasketch(texts):
    sets = [grams(text) for text in texts]
    index, sketches = datasketch.MinHashLSH(threshold=THRESHOLD, num_perm=128), []
    for at, members in enumerate(sets):
        sketch = datasketch.MinHash(num_perm=128)
        sketch.update_batch([member.encode() for member in members])
        index.insert(at, sketch)
        sketches.append(sketch)
    return checked(sets, map(index.query, sketches))


def exactly(texts):
    found = all_pairs([list(grams(text)) for text in texts], "jaccard", THRESHOLD)
    return {(min(a, b), max(a, b)) for a, b, _ in found}


PAIRS_ONLY = partial(mwe, forms=False)
MWE = {"mwe, `--no-forms`": PAIRS_ONLY, "mwe, default": mwe}
PEERS = {"rensa": with_rensa, "datasketch": with_datasketch, "SetSimilaritySearch": exactly}


def of_a_million(count):
    return mixed(corpus(1_000_000), count)


def identical(count):
    return ["The same line, again and again"] * count


def templated(count):
    return [f"Order {n} was shipped to locker {n * 7919 % 100_003} today" for n in range(count)]


def timed(find, make, count):
    texts = make(count)
    began = time.process_time()
    pairs = find(texts)
    seconds = time.process_time() - began
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, pairs


def apart(*arguments):
    with ProcessPoolExecutor(1) as process:
        return process.submit(timed, *arguments).result()


def peers():
    runs = {name: apart(find, corpus, LINES) for name, find in (MWE | PEERS).items()}
    truth, ours = runs["SetSimilaritySearch"][2], runs["mwe, `--no-forms`"][0]
    rows = [
        [name, f"{s:.2f}", f"{s / ours:.1f}", f"{mb:,.0f}", len(pairs & truth), len(pairs - truth)]
        for name, (s, mb, pairs) in runs.items()
    ]
    table(["100,000 lines", "CPU s", "Ratio", "Peak MB", "True pairs", "Other pairs"], rows)


def sizes(cases):
    rows = []
    for make, count in cases:
        for name, find in MWE.items():
            s, mb, pairs = apart(find, make, count)
            rows.append(
                [
                    f"{count:,} {make.__name__.replace('_', ' ')}",
                    name,
                    f"{s:.2f}",
                    f"{mb:,.0f}",
                    len(pairs),
                ]
            )
    table(["Lines", "Run", "CPU s", "Peak MB", "Pairs"], rows)


PARTS = {
    "peers": peers,
    "scale": partial(sizes, [(of_a_million, LINES), (of_a_million, 10 * LINES)]),
    "crowds": partial(sizes, [(identical, 20_000), (templated, 20_000)]),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
