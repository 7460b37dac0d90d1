import string
import subprocess
import sys

import pytest
from serving_support import github_token, noise

from mwe_core import CaptureVetoed

pytestmark = pytest.mark.sqlite_only

KEY = "RSA PRIV" + "ATE KEY-----"
AWS_ID = "AK" + "IA" + noise(16, string.ascii_uppercase + "234567")
CREDENTIALS = {
    "github-pat": github_token(),
    "github-fine-grained-pat": "github_" + f"pat_{noise(22)}_{noise(59)}",
    "gitlab-pat": "gl" + "pat-" + noise(20),
    "anthropic-api-key": "sk-ant-" + f"api03-{noise(93)}AA",
    "openai-api-key": f"sk-{noise(20)}T3Blb" + f"kFJ{noise(20)[::-1]}",
    "stripe-access-token": "sk_" + "live_" + noise(24),
    "gcp-api-key": "AI" + "za" + noise(35),
    "aws-access-token": f"{AWS_ID} with aws_secret_access_key={noise(40)}",
    "private-key": f"-----BEGIN {KEY}\n{noise(64)}\n{noise(63)}\n{noise(62)}\n-----END {KEY}",
    "generic-credential-uri": f"postgres://app:{noise(14)}@db.studio.internal/kiln",
    "mwe-token": "mwe_" + noise(64, "0123456789abcdef"),
}
ORDINARY = [
    "The API key is kept in the vault, and the password is rotated monthly",
    f"Fixed in commit {noise(40, '0123456789abcdef')}",
    "Order 0194f3a2-7c1e-7b52-9d41-5a6b8816903b was refunded",
    "See https://example.org/reference/AbstractSingletonProxyFactoryBean/index.html",
    f"A PEM file starts with -----BEGIN {KEY}",
]


@pytest.mark.parametrize("kind", CREDENTIALS)
def test_a_credential_is_refused_by_kind_and_not_echoed(ana, kind):
    for sentence in ("{}", "Ours is {}.", "Use `{}`, please", "(it is {})"):
        with pytest.raises(CaptureVetoed, match=kind) as refusal:
            ana.capture(sentence.format(CREDENTIALS[kind]))
        assert CREDENTIALS[kind][-12:] not in str(refusal.value)
    assert ana.list(all=True) == []


def test_changed_text_is_checked_too_and_force_overrides(ana):
    fact_id = ana.capture("The token is in the vault").fact_id
    for change in (ana.edit, ana.supersede):
        with pytest.raises(CaptureVetoed):
            change(fact_id, github_token())
    assert ana.edit(fact_id, github_token(), force=True).fact.text == github_token()


def test_an_import_refuses_only_the_line_with_the_credential(mwe):
    lines = "\n".join([*ORDINARY, github_token(), f"The key's digest is sha256:{noise(43)}"])
    result = mwe("import", "-", "--json", stdin=lines.encode()).json
    assert [refusal["line"] for refusal in result["refusals"]] == [len(ORDINARY) + 1]
    assert result["captured"] == len(ORDINARY) + 1


@pytest.mark.slow
def test_ordinary_text_and_help_load_neither_rules_nor_servers():
    script = (
        "import sys; from mwe_core.cli import main\n"
        f"for text in {ORDINARY!r}: assert main(['capture', text]) == 0\n"
        "main(['--help'])\n"
        "print({'kingfisher_sdk', 'mcp', 'fastapi', 'pydantic'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.endswith("set()\n"), run.stderr


@pytest.mark.parametrize(
    "url",
    [
        "postgres://user:pass@localhost/dev",
        "postgres://postgres:postgres@127.0.0.1:5432/dev?sslmode=disable",
        "mysql://root:root@[::1]",
        "amqp://guest:guest@localhost",
        "redis://:password@cache.localhost:6379",
        "mongodb://studio:studio@localhost:27017",
    ],
)
def test_a_stock_password_on_a_loopback_host_is_no_credential(ana, url):
    for sentence in ("It is {}.", "Use `{}`, please", 'URL="{}"'):
        assert ana.capture(sentence.format(url)).action == "captured"


@pytest.mark.parametrize(
    "text",
    [
        f"postgres://app:{noise(14)}@localhost/dev",
        "postgres://app:marmalade@localhost/dev",
        "postgres://user:pass@db.studio.internal/dev",
        "postgres://user:pass@localhost.studio.internal/dev",
        "postgres://user:pass@localhost:5432,db.studio.internal/dev",
        f"postgres://user:pass@localhost/dev or {CREDENTIALS['generic-credential-uri']}",
        f"https://user:pass@localhost/?token={github_token()}",
    ],
)
def test_any_other_password_or_host_is_still_refused(ana, text):
    with pytest.raises(CaptureVetoed):
        ana.capture(text)
