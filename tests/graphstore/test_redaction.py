import random

import pytest

import graphstore
from graphstore.redaction import Redactor, redact, secrets_in
from tests.support.stores import refused


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("DB_PASSWORD", "hunter2hunter2", "hunter2hunter2"),
        ("db_password", "s3cr", "s3cr"),
        ("MYSQL_PWD", "opensesame", "opensesame"),
        ("SMTP_PASS", "letmein", "letmein"),
        ("AWS_SECRET_ACCESS_KEY", "wJalrXUtnFEMI", "wJalrXUtnFEMI"),
        ("SECRET_KEY_BASE", "0123456789", "0123456789"),
        ("DATABASE_URL", "postgres://app:p%40ssw0rd@db/shop", "p@ssw0rd"),
        ("BROKER", "redis://:tiger99@cache:6379", "tiger99"),
        ("DSN", "host=db password=tiger99 user=app", "tiger99"),
    ],
)
def test_a_secret_in_the_environment_is_hidden(name, value, secret):
    assert redact(f"got {secret}.", secrets_in({name: value})) == "got [hidden]."


def test_what_is_no_secret_stays():
    environment = {
        "PWD": "/home/ada/shop",
        "SSH_AUTH_SOCK": "/run/agent.sock",
        "PASSWORD_FILE": "/run/secrets/db",
        "ASK_PASSWORD": "false",
        "SORT_KEY": "name",
        "MAX_TOKENS": "100000000",
    }
    assert secrets_in(environment) == []
    text = "ssh://git@host:22/a and http://localhost:8000/@me, at 10:30"
    assert redact(text, []) == text


@pytest.mark.parametrize("seed", range(200))
def test_a_stream_is_redacted_alike_wherever_it_is_cut(seed):
    chance = random.Random(seed)
    secrets = ["abcabd", "d:x", "ab@é"]
    pieces = [*secrets, "https://me:pa@ss@host/", "abc", "://", ":", "é", " ", "\n", "@"]
    text = "".join(chance.choices(pieces, k=30))
    data, redactor, heard = text.encode(), Redactor(secrets), ""
    while data:
        size = chance.randint(1, 9)
        heard, data = heard + redactor.feed(data[:size]), data[size:]
    assert heard + redactor.feed(b"", final=True) == redact(text, secrets)


def test_a_runners_agent_reports_no_secret_and_decides_nothing(tmp_path, monkeypatch):
    folder = graphstore.init(tmp_path)
    monkeypatch.setenv("DB_PASSWORD", "hunter2hunter2")
    monkeypatch.setenv("TASKWEB_RUN", "a-mark")
    monkeypatch.setenv("TASKWEB_CLAIM", "0123456789abcdef")
    with graphstore.open(folder, agent="job") as store:
        task = store.create_task("Connect")
        done = store.complete_task(task.id, "It is hunter2hunter2", claim_first=True)
        assert done.task.result == "It is [hidden]"
        with refused("forbidden", "Only a person"):
            store.approve_work(task.id)


def test_a_runners_agent_puts_no_secret_in_the_tasks_that_it_creates(tmp_path, monkeypatch):
    folder, secret = graphstore.init(tmp_path), "hunter2hunter2"
    for name, value in {"TASKWEB_RUN": "1", "TASKWEB_CLAIM": "x", "DB_PASSWORD": secret}.items():
        monkeypatch.setenv(name, value)
    fields = {"subject": f"Use {secret}", "description": secret, "metadata": {"keys": [secret]}}
    fields |= {"labels": [secret], "phase": secret}
    with graphstore.open(folder) as store:
        store.create_task(**fields)
        store.create_tasks([fields | {"hold": secret}])
        assert [task.subject for task in store.list_tasks().tasks] == ["Use [hidden]"] * 2
    assert not [f for f in folder.rglob("*") if f.is_file() and secret.encode() in f.read_bytes()]
