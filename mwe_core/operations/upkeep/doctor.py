"""Comparing rows, indexes and pages. Findings name ids and places, never a text."""

from collections.abc import Iterator
from itertools import filterfalse

from attrs import evolve

from mwe_core.dedup.keys import CANONICAL, fact_keys
from mwe_core.home import markers
from mwe_core.model.errors import WikiError
from mwe_core.model.results import Finding
from mwe_core.operations import index_record
from mwe_core.operations.actor import NAMES
from mwe_core.operations.engine import Engine
from mwe_core.operations.indexing import reindex
from mwe_core.operations.tending.collection import BUSY
from mwe_core.operations.upkeep import last_pass, suspects
from mwe_core.operations.upkeep.batches import fact_batches
from mwe_core.operations.upkeep.compile import Compilation
from mwe_core.operations.upkeep.household import Household
from mwe_core.operations.upkeep.survey import Survey
from mwe_core.seams import FactQuery, Transaction


def doctor(engine: Engine, user: str, fix: bool) -> list[Finding]:
    """With `fix`, what was mended is marked so."""
    findings = _examine(engine, user)
    if not (fix and findings):
        return findings
    with engine.sole_pass() as ours:
        if not ours:
            raise WikiError(f"Nothing was mended: {BUSY}. Try again when it is done.")
        areas = {finding.area for finding in findings}
        if "store" in areas:
            engine.store.scrub()
        if "index" in areas:
            reindex(engine, user, lambda count: None)
        with engine.store.reading() as transaction:
            household = Household(engine, transaction, user)
        Compilation(engine, user, household).run(thorough=True)
    left = _examine(engine, user)
    unmended = set(left)
    return [evolve(one, mended=True) for one in findings if one not in unmended] + left


def _examine(engine: Engine, user: str) -> list[Finding]:
    findings = [
        Finding("store", "the store", what) for what in getattr(engine.store, "check", list)()
    ]
    with engine.store.reading() as transaction:
        findings += _index_findings(engine, transaction)
        household, names = Household(engine, transaction, user), list(transaction.records(NAMES))
    if not engine.home.exists():
        return findings
    pasted_into = last_pass.pasted_since(engine, last_pass.recall(engine))
    for wiki in filterfalse(engine.tree.is_smart, names):
        for _, problem in suspects.misnamed(engine, wiki, engine.tree.files(wiki)):
            findings.append(Finding("pages", problem.name, problem.reason))
        pages = suspects.every_page(engine, household, wiki)
        for batch in suspects.out_of_order(engine, household, wiki, pages):
            # Under the lock, or a capture between its commit and its page would look like a fault.
            with engine.tree.lock(), engine.store.reading() as transaction:
                survey = Survey(engine, transaction, household, wiki, batch, pasted_into)
                findings += _page_findings(survey)
    return findings


def _index_findings(engine: Engine, transaction: Transaction) -> Iterator[Finding]:
    build = index_record.read(transaction)
    if problem := index_record.disagreement(build, index_record.wanted(engine)):
        yield Finding("index", "the index", problem)
        return
    unfiled = unembedded = 0
    for facts in fact_batches(transaction, FactQuery(readers=None, statuses=["active"])):
        keys = fact_keys(facts, engine.metric, None)[:, CANONICAL]
        buckets = transaction.buckets(keys, FactQuery(readers=None, statuses=["active"]), None)
        filed = {(key, fact.id) for key, bucket in buckets.items() for fact in bucket}
        unfiled += sum(
            (key, fact.id) not in filed for key, fact in zip(keys.tolist(), facts, strict=True)
        )
        if engine.embedder is not None:
            vectors = transaction.vectors([fact.id for fact in facts])
            unembedded += len(facts) - int(vectors.any(axis=1).sum())
    if unfiled:
        yield Finding(
            "index", "the index", f"Facts without keys, whose repeats would pile up: {unfiled:,}."
        )
    if unembedded:
        yield Finding(
            "index", "the index", f"Facts without a vector, found only by keyword: {unembedded:,}."
        )


def _page_findings(survey: Survey) -> Iterator[Finding]:
    for problem in survey.problems:
        yield Finding("pages", problem.name, problem.reason)
    explained = (
        dict.fromkeys(survey.missing, "has lost its region, perhaps in a stale save")
        | dict.fromkeys(survey.forgets, "was deleted by hand, and is not yet forgotten")
        | dict.fromkeys(survey.moves, "was moved by hand, and its row does not know")
        | dict.fromkeys(survey.edits, "was edited by hand, and its row does not know")
        | {
            fact_id: "was changed by hand, and the change is not yet in review"
            for fact_id, _ in survey.held
        }
    )
    for page, wanted in survey.wanted(survey.facts).items():
        sheet = survey.sheets[page]
        where, data = f"{survey.wiki}/{page}", sheet.data or b""
        regions = markers.regions(data)
        shown = {region.fact_id: region for region in regions}
        if len(shown) < len(regions):
            yield Finding("pages", where, "A fact has more than one region.")
        if any(markers.has_marker(prose) for _, prose, _ in markers.split(data)):
            yield Finding(
                "pages",
                where,
                "A broken or stray marker hides the prose around it. Mend it by hand.",
            )
        for fact_id in (id_ for id_ in shown if id_ not in survey.facts):
            yield Finding(
                "pages",
                where,
                f"The region {fact_id} is of no known fact. Remove it by hand.",
            )
        offsets_are_stale = False
        for fact_id, text in wanted.items():
            region, recorded = shown.get(fact_id), sheet.recorded.get(fact_id)
            what = explained.get(fact_id)
            if text is None:
                what = what or "does not belong here, and is not yet swept" if region else None
            elif region is None:
                what = what or "is not on its page"
            elif markers.with_line_feeds(region.body) != text.encode():
                what = what or "shows another text"
            elif recorded is None or recorded[:2] != region[1:3]:
                offsets_are_stale = True
            if what:
                yield Finding("pages", where, f"Fact {fact_id} {what}.")
        if offsets_are_stale:
            yield Finding("pages", where, "The recorded offsets are out of date.")
