"""No answer grows with the wiki, and what one leaves out can be asked for."""

import re

import pytest
from serving_support import bearer, call, converse, in_process, serving, sign_in, web

from support import import_lines

pytestmark = pytest.mark.sqlite_only

LINES = [f"Shelf {number} holds {number * 7919} tiles" for number in range(1500)]
LONG = "Glaze notes,\nline after line. " * 3000


@pytest.fixture
def client(ana):
    with serving(ana) as url, web(url, bearer(ana)) as opened:
        sign_in(opened, ana)
        yield opened


def ask(memory, tool, **arguments):
    return converse(in_process(memory), lambda client: call(client, tool, **arguments))


def portions(get):
    found = [get(0)]
    while start := found[-1].get("next"):
        found.append(get(start))
    assert len(found) > 1
    return found


def test_a_long_page_comes_in_portions_that_add_up(ana, client):
    import_lines(ana, LINES, page="all.md", dedup=False)
    ana.capture(LONG, page="all.md")
    ana.capture("The last one", page="all.md")
    page = ana.read("all.md")
    ids = [fact.id for fact in page.facts]

    read = portions(lambda start: ask(ana, "read_page", page="all.md", start=start))
    assert "".join(one["text"] for one in read) == page.text
    assert max(len(one["text"]) for one in read) <= 20_000

    read = portions(lambda start: client.get(f"/api/page?page=all.md&start={start}").json())
    assert "".join(one["text"] for one in read) == page.text
    assert [fact["id"] for one in read for fact in one["facts"]] == ids

    def shown(start):
        html = client.get(f"/wiki/ana/all.md?start={start}").text
        more = re.search(r'rel="next" href="\?start=(\d+)', html)
        return {"ids": re.findall(r'href="/fact/([^"]+)', html), "next": more and more[1]}

    assert [fact_id for one in portions(shown) for fact_id in one["ids"]] == ids


def test_numbered_inboxes_do_not_bury_named_pages(ana, home, client):
    ana.capture("Order clay", page="todo.md")
    for number in range(2, 400):
        (home / "wikis" / "ana" / f"inbox-{number}.md").write_text("[[todo]]\n")
    listed = portions(lambda start: ask(ana, "read_page", start=start))
    names = [name["page"] for one in listed for name in one["pages"]]
    assert names == ["todo.md", *(f"inbox-{number}.md" for number in range(399, 1, -1))]
    for path in ("/", "/wiki/ana/todo.md", "/api/pages", "/api/backlinks?target=todo"):
        assert 0 < client.get(path).text.count('.md"') <= 100, path
    assert len(client.get("/api/pages?start=390").json()) == 9
    assert "inbox-2.md" not in client.get("/wiki/ana/").text
    assert "inbox-2.md" in client.get("/wiki/ana/?start=300").text


def test_facts_are_listed_after_the_last_one_seen_whatever_became_of_it(ana, client):
    import_lines(ana, LINES[:150], dedup=False)
    first = client.get("/api/facts").json()
    ana.forget(first[0]["id"], first[-1]["id"])
    rest = client.get("/api/facts", params={"after": first[-1]["id"]}).json()
    assert (len(first), [fact["text"] for fact in first + rest]) == (100, LINES[:150])


def test_a_long_fact_is_cut_in_lists_and_whole_in_its_history(ana, client):
    old = ana.capture(LONG + "Cone 5").fact_id
    for tool, arguments in {
        "remember": {"text": LONG + "Cone 6"},
        "recall": {"query": "glaze"},
        "review": {},
    }.items():
        answer = str(ask(ana, tool, **arguments))
        assert old in answer and "[cut" in answer and len(answer) < 6000, tool
    assert ask(ana, "history", id=old)["text"] == LONG + "Cone 5"
    assert len(client.get("/review").text) < 6000


def test_a_history_gives_its_latest_entries(ana, client):
    fact_id = ana.capture("Buy milk").fact_id
    import_lines(ana, ["Buy milk"] * 150)
    ana.edit(fact_id, "Buy oat milk")
    told = ask(ana, "history", id=fact_id)
    assert (told["history"][-1]["was"], told["earlier_changes"]) == ("Buy milk", 132)
    history = client.get(f"/api/facts/{fact_id}").json()["history"]
    assert (len(history), history[-1]["action"]) == (100, "edited")
    assert "the last 50 of 152" in client.get(f"/fact/{fact_id}").text


def test_rules_that_do_not_fit_are_owned_up_to(ana):
    import_lines(ana, LINES, page="rules.md", dedup=False)

    async def greeting(client):
        return client.instructions

    said = converse(in_process(ana), greeting)
    assert LINES[0] in said and "More rules" in said and len(said) < 21_000
