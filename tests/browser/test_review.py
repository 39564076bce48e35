"""Reading a runner's work, sending it back with comments on lines, and approving it."""

from playwright.sync_api import expect

from tests.support.pages import button, panel, section
from tests.support.requests import item, submit_for_review
from tests.support.running import Project, git
from tests.support.server import PATIENCE, serve

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
AGENT = r"""
cat > "$MARKS/prompt-$TASKWEB_ATTEMPT"
if [ $TASKWEB_ATTEMPT = 1 ]; then
    printf 'def total():\n    return "<b>1</b>"\n' > cart.py
    mv old.txt new.txt; printf '\0\1' > logo.png; seq 1500 > long.txt
    echo "Fixed the **total**."
else
    printf 'def total():\n    return 1\n' > cart.py
fi
"""


def file(page, path):
    return page.locator(f'.diff-file[data-path="{path}"]')


def test_a_real_run_is_reviewed_by_keyboard_and_approved_on_a_phone(
    tmp_path, monkeypatch, open_page
):
    with Project(tmp_path, monkeypatch) as project, serve(project.folder) as server:
        project.commit(**{"cart.py": "def total():\n    return 0\n", "old.txt": "same\n"})
        project.plan([])
        runner = project.spawn(AGENT, "--worktree", "--review", "--verify", "true", "--watch")
        page = open_page(server, "/?view=table&side=attention")
        item(page, 1).get_by_role("link", name="Review the changes").press("Enter")

        review = section(page, "Review")
        expect(review).to_contain_text("The work is done and has passed the check.")
        expect(section(review, "Summary").locator("strong")).to_have_text("total")
        added = file(page, "cart.py").locator(".diff-line[data-line=added] code")
        expect(added).to_have_text('return "<b>1</b>"')
        expect(added.locator(".keyword")).to_have_text("return")
        expect(file(page, "new.txt")).to_contain_text("It was named old.txt.")
        expect(file(page, "logo.png")).to_contain_text("binary")
        long = file(page, "long.txt")
        expect(long.locator(".diff-line")).to_have_count(0)
        long.get_by_role("button").press("Enter")
        button(long, "Show more (501 lines left)").press("Enter")
        expect(long.locator(".diff-line code").last).to_have_text("1500")

        file(page, "cart.py").locator(".file-title").focus()
        for key in ("Tab", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        page.keyboard.type("This was right")
        for key in ("Escape", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        page.keyboard.type("Keep it a number")
        button(review, "Send back with 2 comments").press("Enter")

        expect(added).to_have_text("return 1", timeout=PATIENCE * 1000)
        expect(review.locator(".line-comment")).to_have_count(0)
        prompt = (project.marks / "prompt-2").read_text()
        assert '`cart.py:2`\n\n    return "<b>1</b>"\n\nKeep it a number' in prompt
        assert "(a removed line, by its old number)\n\n    return 0\n\nThis was right" in prompt

        phone = open_page(server, page.url, **PHONE)
        expect(button(phone, "Approve")).to_be_in_viewport()
        button(phone, "Approve").tap()
        expect(panel(page).locator(".side-bar")).to_contain_text("Completed")
        runner.terminate()

        changes = section(page, "Changes")
        commit = changes.locator("code[title^=Commit]").inner_text()
        assert git("branch", "--contains", commit, "--list", "taskweb/integration")
        expect(changes.locator(".diff-line")).to_have_count(0)
        button(changes, "Show the diff").click()
        expect(added).to_have_text("return 1")
        expect(changes.locator("button.gutter")).to_have_count(0)


def test_comments_on_an_earlier_version_are_kept_and_not_put_on_its_new_lines(plan, visit):
    plan.chain("Fix the cart")
    submit_for_review(plan.store, 1)
    page = visit("/tasks/1?view=table")
    button(page, "Comment on line 1").click()
    page.keyboard.type("Too bold")
    plan.store.acting_as("bob").request_changes(1, "Again")
    submit_for_review(plan.store, 1, commit="d" * 40)

    expect(section(page, "Review")).to_contain_text("You wrote this for an earlier version.")
    expect(page.locator(".line-comment")).to_have_count(0)
    button(page, "Use it here").click()
    button(page, "Send back").click()
    expect(section(page, "Notes")).to_contain_text("Too bold")
    assert "`cart.py:1`" in plan.store.get_task(1).notes[-1].text


def test_an_earlier_attempts_diff_is_not_passed_off_as_the_work_under_review(plan, visit):
    plan.chain("Fix the cart")
    submit_for_review(plan.store, 1)
    plan.store.acting_as("bob").request_changes(1, "Again")
    submit_for_review(plan.store, 1, commit="d" * 40, recorded=False)
    page = visit("/tasks/1?view=table")
    expect(section(page, "Review")).to_contain_text("No changes are recorded for this work")
    expect(section(page, "Changes")).to_have_count(0)


def test_a_viewer_reads_the_diff_and_can_neither_comment_nor_decide(plan, site, open_page):
    plan.chain("Fix the cart")
    submit_for_review(plan.store, 1)
    token = site.add_user("diff-reader", "viewer")
    page = open_page(site, f"/s/{plan.name}/tasks/1", f"{site.url}/login?token={token}")
    review = section(page, "Review")
    expect(review.locator(".diff-line")).to_have_count(3)
    expect(review.get_by_role("button")).to_contain_text(["cart.py"])
    expect(review.locator("button:not(.file-title), textarea")).to_have_count(0)
