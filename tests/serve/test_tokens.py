"""Tokens, sign-in links and sessions."""

from datetime import timedelta

import pytest

from mwe_core import AccessDenied, InvalidInput
from mwe_core.model import times


def test_tokens_are_created_listed_and_revoked_and_only_hashes_are_kept(mwe, ana, ben, home):
    made = mwe("token", "create", "laptop", "--json").json
    assert ana.tokens.user_of(made["token"]) == "ana"
    assert "laptop" in mwe("token", "list").out
    assert mwe("token", "list", "--as", "ben", "--json").json == []
    assert len(mwe("token", "list", "--as", "ben", "--all", "--json").json) == 1
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert made["token"][4:].encode() not in stored

    session = ana.tokens.sign_in(made["token"]).secret
    with pytest.raises(InvalidInput):
        ben.tokens.revoke(made["id"])
    assert mwe("token", "revoke", made["id"]).code == 0
    assert ana.tokens.user_of(made["token"]) is ana.tokens.user_of(session, "session") is None
    assert mwe("token", "create", "--days", "0").code == 1


def test_a_link_works_once_and_secrets_expire(ana, monkeypatch):
    used, late, token = (
        ana.tokens.create_link(),
        ana.tokens.create_link(),
        ana.tokens.create(days=1),
    )
    assert ana.tokens.user_of(used.secret) is None
    assert ana.tokens.sign_in(used.secret).token.user == "ana"
    with pytest.raises(AccessDenied):
        ana.tokens.sign_in(used.secret)
    later = times.now() + timedelta(days=2)
    monkeypatch.setattr(times, "now", lambda: later)
    with pytest.raises(AccessDenied):
        ana.tokens.sign_in(late.secret)
    assert ana.tokens.user_of(token.secret) is None
