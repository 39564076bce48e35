"""Runs the real Claude adapter through `taskweb run`, against a scripted model on loopback.

    npm install --prefix /tmp/adapter @agentclientprotocol/claude-agent-acp@0.117
    .venv/bin/python scripts/check_claude.py /tmp/adapter/node_modules/.bin

It needs Node.js 22 or later, and Chromium. It uses no account, no network and none of your own
settings.
"""

import argparse
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from claude_trial import PATIENCE, Replies, Trial, call, read, say, shell, trial_of, write
from playwright.sync_api import Locator, Page, expect, sync_playwright

from graphstore.display.money import dollars

DONE = [call("complete_task", result="Done by tool"), say("Finished.")]
ASK = [call("ask_question", text="Which database?"), say("I have asked.")]

SHOP_SETTINGS = """\
agent = "claude"
jobs = 3
review = true
verify = "python3 -B shop.py"
allow = ["python3 -B shop.py"]

[agents.claude]
model = "opus"
"""
BOTH_RATES = "DISCOUNT = 0.1\nTAX = 0.2\n"
SHOP: Replies = {
    "Cart": [write("shop.py", "import glob\n\nprint(*glob.glob('*.py'))\n"), *DONE],
    "Discount": [write("rates.py", "DISCOUNT = 0.1\n"), *DONE],
    "Tax": [
        *(write("rates.py", "TAX = 0.2\n"), *DONE),
        *(read("rates.py"), write("rates.py", BOTH_RATES), *DONE),
    ],
    "Storage": [*ASK, write("storage.py", "ENGINE = 'PostgreSQL'\n"), *DONE],
    "Assets": [shell("mkdir assets && touch assets/logo.svg"), *DONE],
    "Receipt": [
        *(write("receipt.py", "TOTAL = '0'\n"), *DONE),
        *(read("receipt.py"), write("receipt.py", "TOTAL = 0\n"), *DONE),
    ],
    "Search": [write("search.py", "PAGE = 20\n"), shell("python3 -B shop.py"), *DONE],
    "Orders": [write("orders.py", "import storage\n"), *DONE],
    "Checkout": [write("checkout.py", "from rates import DISCOUNT, TAX\n"), *DONE],
    "Release": [write("VERSION", "1.0\n"), *DONE],
}
SHOP_BLOCKERS = {
    **{subject: ["Cart"] for subject in SHOP if subject != "Cart"},
    "Orders": ["Storage"],
    "Checkout": ["Discount", "Tax", "Receipt"],
    "Release": ["Assets", "Search", "Orders", "Checkout"],
}

ENDINGS_SETTINGS = """\
agent = "claude"
jobs = 3
verify = "test -e README"
allow = ["touch listed"]

[agents.claude]
model = "opus"
models = ["sonnet"]
"""
ENDINGS: Replies = {
    "edit": [write("edited"), shell("touch listed"), *DONE],
    "permission": [shell("touch allowed"), shell("touch listed; touch refused"), *DONE],
    "settings": [write("taskweb.toml", "allow = []\n"), *DONE],
    "question": [write("before"), *ASK, write("after"), *DONE],
    "doubt": [*ASK, write("decided"), *DONE],
    "silence": [say("Hm."), say("Still nothing.")],
    "message": [shell("touch unwanted"), write("as-told"), *DONE],
    "failure": [call("fail_task", reason="It cannot be done"), say("I gave up.")],
    "killed": [say("Hm."), shell("touch late"), DONE[0], *DONE],
}


class Dashboard:
    """What a person does on the page. Tasks are named by their subjects."""

    def __init__(self, page: Page, ids: dict[str, str], screenshots: Path | None) -> None:
        self.page, self._ids, self._screenshots = page, ids, screenshots
        self.panel = page.get_by_role("complementary")

    def inbox_row(self, subject: str, look: str) -> Locator:
        opener = self.page.get_by_role("button", name=re.compile("^Needs attention"))
        if opener.get_attribute("aria-pressed") != "true":
            opener.click()
        row = self.page.locator(
            f'.attention-item[data-task="{self._ids[subject]}"][data-look={look}]'
        )
        row.wait_for()
        return row

    def review(self, subject: str) -> Locator:
        self.inbox_row(subject, "review").get_by_role("link", name="Review the changes").click()
        expect(self.panel).to_contain_text("The work is done and has passed the check.")
        return self.panel.get_by_role("region", name="Review", exact=True)

    def approve(self, *subjects: str) -> None:
        for subject in subjects:
            press(self.review(subject), "Approve")
            expect(self.panel.locator(".review")).to_have_count(0)

    def expect_completed(self, number: int) -> None:
        expect(self.page.locator("[data-count=completed] b")).to_have_text(str(number))

    def screenshot(self, name: str) -> None:
        if self._screenshots:
            self.page.screenshot(path=self._screenshots / f"{name}.png", animations="disabled")


def press(scope: Locator, name: str) -> None:
    scope.get_by_role("button", name=name, exact=True).click()


@contextmanager
def served_page(trial: Trial) -> Iterator[Page]:
    faults: list[str] = []
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        trial.taskweb("serve", "--no-open", "--port", "0", stdout=subprocess.PIPE) as server,
        sync_playwright() as playwright,
    ):
        links = (re.search(r"http\S+/login\?token=\S+", line) for line in server.stdout or ())
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), env={**trial.environment}
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto(next(filter(None, links))[0])
        yield page
    assert not faults, faults


def check_page(trial: Trial, screenshots: Path | None) -> None:
    """After the run has started, only the page acts."""
    ids: dict[str, str] = {}
    for subject in SHOP:
        blockers = [ids[blocker] for blocker in SHOP_BLOCKERS.get(subject, ())]
        ids[subject] = trial.store.create_task(subject, blocked_by=blockers).id
    with served_page(trial) as page, trial.taskweb("run", "--watch") as run:
        dashboard = Dashboard(page, ids, screenshots)
        try:
            work_through_shop(dashboard)
            cost = sum(map(trial.check_cost, ids.values()))
            page.get_by_role("button", name="1 runner").click()
            dashboard.screenshot("7-runner")
            expect(dashboard.panel).to_contain_text(dollars(cost))
            press(dashboard.panel, "Finish up")
            assert run.wait(PATIENCE) == 0
            page.get_by_text("Insights", exact=True).click()
            expect(page.locator(".cost-total")).to_have_text(dollars(cost))
        finally:
            dashboard.screenshot("8-end")

    for subject in ("Tax", "Storage", "Receipt"):
        conversations = [a.conversation_id for a in trial.attempts(ids[subject]) if a.agent_name]
        assert conversations == [conversations[0]] * 2, (subject, conversations)
    for words in ("Answer: PostgreSQL", "Keep it a number", "conflicts in rates.py"):
        assert trial.model_heard(words), words
    trial.git("merge", "--quiet", "--ff-only", "taskweb/integration")
    modules = ("shop", "rates", "storage", "receipt", "search", "orders", "checkout")
    others = ("README", "taskweb.toml", "VERSION", "assets/logo.svg")
    assert set(trial.git("ls-files").split()) == {*others, *(f"{name}.py" for name in modules)}
    together = f"import {', '.join(modules)}; assert receipt.TOTAL == 0"
    subprocess.run(["python3", "-Bc", together], cwd=trial.root, env=trial.environment, check=True)
    assert len(trial.git("worktree", "list").splitlines()) == 1


def work_through_shop(dashboard: Dashboard) -> None:
    page, panel = dashboard.page, dashboard.panel
    expect(page.locator(".graph-card .doing")).to_be_visible()
    dashboard.approve("Cart")
    permission = dashboard.inbox_row("Assets", "permission")
    question = dashboard.inbox_row("Storage", "question")
    dashboard.screenshot("1-inbox")
    expect(permission.locator(".asked")).to_have_text("Run: mkdir assets && touch assets/logo.svg")
    permission.get_by_role("link", name="Assets").click()
    expect(page.get_by_role("log", name="Conversation")).to_contain_text("mkdir assets")
    dashboard.screenshot("2-permission")
    press(panel, "Allow once")

    expect(dashboard.inbox_row("Storage", "question")).to_contain_text("Which database?")
    question.get_by_role("textbox").fill("PostgreSQL")
    press(question, "Answer")

    review = dashboard.review("Receipt")
    press(review, "Comment on line 1")
    page.keyboard.type("Keep it a number")
    dashboard.screenshot("3-review")
    press(review, "Send back with 1 comment")
    expect(review).not_to_contain_text("TOTAL = '0'")

    # Both have written rates.py by now, so the second to be merged meets a conflict.
    dashboard.inbox_row("Tax", "review")
    dashboard.approve("Discount")
    dashboard.expect_completed(2)
    dashboard.approve("Tax")
    conflict = dashboard.inbox_row("Tax", "failed")
    expect(conflict).to_contain_text("rates.py")
    dashboard.screenshot("4-conflict")
    press(conflict, "Retry")
    expect(dashboard.review("Tax")).to_contain_text("DISCOUNT = 0.1")
    dashboard.screenshot("5-resolved")

    dashboard.approve(*list(SHOP)[2:])
    dashboard.expect_completed(len(SHOP))
    dashboard.screenshot("6-completed")


def check_login(trial: Trial) -> None:
    key = trial.environment.pop("ANTHROPIC_API_KEY")
    with trial.taskweb("run", stderr=subprocess.PIPE) as run:
        assert "The agent claude is not logged in." in run.communicate(timeout=PATIENCE)[1]
    trial.environment["ANTHROPIC_API_KEY"] = key


def check_endings(trial: Trial) -> None:
    store = trial.store
    ids = {subject: store.create_task(subject).id for subject in ENDINGS if subject != "killed"}
    store.update_task(ids["edit"], metadata={"model": "sonnet"})
    with trial.taskweb("run") as run:
        for subject, words, choice in (
            ("permission", "Run: touch allowed", "Allow once"),
            ("permission", "touch refused", "Refuse"),
            ("settings", "File: taskweb.toml", "Refuse"),
        ):
            trial.request(ids[subject], words)
            store.answer_request(ids[subject], choice)
        trial.request(ids["message"], "touch unwanted")
        store.send_message(ids["message"], "Write a file instead")
        assert run.wait(PATIENCE) == 1
    trial.request(ids["silence"], "Its last words: Still nothing.")
    assert store.get_task(ids["failure"]).reason == "It cannot be done"
    for subject in ("question", "doubt"):
        store.answer_request(ids[subject], "PostgreSQL")
    with trial.taskweb("run", "--until", ids["question"], "--until", ids["doubt"]) as run:
        assert run.wait(PATIENCE) == 0

    for subject in ("question", "doubt"):
        first, second = trial.attempts(ids[subject])
        assert first.conversation_id == second.conversation_id
    assert trial.model_heard("Answer: PostgreSQL")
    assert trial.model_heard("Write a file instead")
    merged = set(trial.git("ls-tree", "--name-only", "taskweb/integration").split())
    made = {"edited", "listed", "allowed", "before", "after", "decided", "as-told"}
    assert merged == made | {"README", "taskweb.toml"}, merged
    assert trial.git("show", "taskweb/integration:taskweb.toml") == ENDINGS_SETTINGS
    for task_id in ids.values():
        trial.check_cost(task_id)


def check_kill(trial: Trial) -> None:
    """The adapter reports what the killed turn cost once its conversation is resumed."""
    task_id = trial.store.create_task("killed").id
    with trial.taskweb("run", "--until", task_id) as run:
        trial.request(task_id, "touch late")
        run.kill()
    with trial.taskweb("run", "--until", task_id) as run:
        assert run.wait(PATIENCE) == 0
    trial.check_cost(task_id, lost_replies=1)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("adapter", type=Path, help="the folder that has claude-agent-acp")
    parser.add_argument("--only", choices=("page", "endings"), help="run one of the two plans")
    parser.add_argument("--screenshots", type=Path, metavar="FOLDER", help="keep the page's steps")
    given = parser.parse_args()
    if given.only != "endings":
        with trial_of(given.adapter, SHOP_SETTINGS, SHOP) as trial:
            check_page(trial, given.screenshots)
    if given.only != "page":
        with trial_of(given.adapter, ENDINGS_SETTINGS, ENDINGS) as trial:
            check_login(trial)
            check_endings(trial)
            check_kill(trial)
    print("The Claude adapter passed.")


if __name__ == "__main__":
    main()
