"""Only a commit that has passed the check lands, and candidates are checked side by side."""

from pathlib import Path

import pytest

from tests.support.running import git, ids
from tests.support.server import PATIENCE, wait_for

BRANCH = "taskweb/integration"
# Task 1 renames a function while task 2 adds a caller. The check wants every call to be defined.
CLASH = """
    mark $id; await 1; await 2
    case $id.$TASKWEB_ATTEMPT in
        1.*) echo new > defined; echo new > calls-0;;
        2.1) await landed; echo old > calls-2;;
        2.*) cat > "$MARKS/prompt"; cp defined calls-2;;
    esac
"""
CONSISTENT = 'for f in calls-*; do cmp -s defined $f || { echo "undefined in $f"; exit 1; }; done'
# Each check says which tasks' files it sees, and may be told to wait for a mark.
SEEN = """seen=$(ls | tr -d '\\n'); echo $TASKWEB_TASK_ID:$seen >> $MARKS/log
    : > $MARKS/saw-$seen"""
IN_TURN = """
    case $id in 2) await saw-1;; 3) await saw-12;; esac
    touch $id
"""


def gate(name):
    return f'until [ -e "$MARKS/{name}" ]; do sleep 0.02; done'


def tips(cwd=None):
    """Every commit that the branch has pointed at, oldest first."""
    return git("reflog", "show", "--format=%H", BRANCH, cwd=cwd).split()[::-1]


def files(commit=BRANCH):
    return git("ls-tree", "-r", "--name-only", commit).split()


@pytest.fixture
def clash(project):
    """Runs the two tasks that pass alone and fail together."""
    project.plan([], [])
    project.commit(**{"defined": "old\n", "calls-0": "old\n"})

    def run(**options):
        options = {"isolation": project.isolation(), "verify": CONSISTENT} | options
        with project.running(CLASH, **options) as (_, report):
            wait_for(lambda: project.states()[0] == "completed")
            project.mark("landed")
            return report()

    return run


def test_work_that_fails_only_after_merging_does_not_land(project, clash):
    [failed] = clash().failed
    end, headline = failed.why.splitlines()
    assert headline == f"The check fails on this work merged with the newer work on {BRANCH}."
    assert end.endswith("undefined in calls-2")
    assert Path(failed.kept, "defined").read_text() == "old\n"
    assert Path(failed.kept, "calls-2").exists()
    assert files() == ["calls-0", "defined"]


def test_it_goes_back_to_the_agent_in_its_own_worktree_brought_up_to_date(project, clash):
    assert clash(retries=1).ok
    assert project.outcomes(2) == ["failed", "completed"]
    assert "undefined in calls-2" in project.awaited("prompt")
    assert git("show", f"{BRANCH}:calls-2") == "new"
    assert len(git("worktree", "list").splitlines()) == 1


def test_a_conflict_goes_back_to_the_agent_with_its_files_named(project):
    project.plan([], [])
    project.commit(shared="0\n")
    text = """
        if [ $TASKWEB_ATTEMPT = 1 ]; then echo $id | tee own-$id > shared
            mark $id; await 1; await 2
        else cat > "$MARKS/prompt"; cp shared "$MARKS/seen"; echo both > shared; fi
    """
    assert project.run(text, isolation=project.isolation(), retries=1).ok
    assert "with conflicts in shared." in project.awaited("prompt")
    assert project.awaited("seen").startswith("<<<<<<<")
    assert (git("show", f"{BRANCH}:shared"), files()) == ("both", ["own-1", "own-2", "shared"])


def test_each_candidate_is_checked_on_top_of_those_ahead_while_they_are_checked(project):
    project.plan([], [], [])
    project.commit()
    verify = f'{SEEN}; git rev-parse HEAD >> "$MARKS/checked"; {gate("saw-123")}'
    assert ids(project.run(IN_TURN, isolation=project.isolation(), verify=verify).completed)
    assert project.log() == ["1:1", "2:12", "3:123"]
    assert sorted(tips()[1:]) == sorted(project.awaited("checked").split())


def test_only_the_checks_behind_a_failure_are_done_again(project):
    project.plan([], [], [])
    project.commit()
    # The check of 1, 2 and 3 together would never end, and that of 1 outlasts all the others.
    verify = f"""{SEEN}; case $seen in
        1) {gate("saw-13")};; 12) {gate("saw-123")}; exit 1;; 123) sleep 600;; esac"""
    report = project.run(IN_TURN, isolation=project.isolation(), verify=verify)
    assert project.log() == ["1:1", "2:12", "3:123", "3:13"]
    assert (ids(report.failed), [files(tip) for tip in tips()]) == (["2"], [[], ["1"], ["1", "3"]])


def test_no_task_is_blamed_for_the_work_ahead_of_it(project):
    project.plan([], [])
    project.commit()
    verify = (
        f'{SEEN}; case $seen in 1) {gate("over")}; exit 1;; 12) : > "$MARKS/over"; exit 1;; esac'
    )
    report = project.run(IN_TURN, isolation=project.isolation(), verify=verify)
    assert (ids(report.failed), project.outcomes(2), files()) == (["1"], ["completed"], ["2"])


def test_a_conflict_with_work_that_never_lands_is_no_conflict(project):
    project.plan([], [])
    project.commit(shared="0\n")
    text = "[ $id = 1 ] || await checking; echo $id > shared"
    verify = f'if grep -q 1 shared; then : > "$MARKS/checking"; {gate("queued")}; exit 1; fi'
    with project.running(text, isolation=project.isolation(), verify=verify) as (_, report):
        wait_for(lambda: (work := project.store.get_task(2).work) and work.commit)
        project.mark("queued")
        assert ids(report().completed) == ["2"]


def test_a_task_that_is_stopped_in_the_queue_takes_its_work_out_of_those_behind(project):
    project.plan([], [])
    project.commit()
    verify = f"{SEEN}; [ $seen != 1 ] || sleep 600"
    with project.running(IN_TURN, isolation=project.isolation(), verify=verify) as (_, report):
        project.awaited("saw-12")
        project.store.stop_run(1, force=True)
        assert ids(report().completed) == ["2"]
    assert files() == ["2"]


@pytest.mark.parametrize("remote", [None, "origin"])
def test_work_is_checked_again_when_another_runner_moves_the_branch(project, remote):
    project.plan([], [])
    project.commit()
    home = project.root
    if remote:
        home = project.scratch / "bare.git"
        git("clone", "--bare", ".", home)
        git("config", "core.logAllRefUpdates", "true", cwd=home)
        git("remote", "add", remote, home)
    verify = f'{SEEN}; git rev-parse HEAD > "$MARKS/commit-$seen"; [ $seen != 1 ] || {gate("go")}'
    options = {"isolation": project.isolation(remote=remote), "verify": verify}
    with project.running("touch $id", until=["1"], **options) as (_, report):
        project.awaited("saw-1")
        assert project.run("touch $id", until=["2"], **options).ok
        project.mark("go")
        assert report().ok
    assert project.log() == ["1:1", "2:2", "1:12"]
    assert tips(home)[1:] == [project.awaited("commit-2"), project.awaited("commit-12")]
    assert git("for-each-ref", "refs/taskweb", cwd=home) == ""


@pytest.mark.parametrize("setup", [None, "true"])
def test_a_check_that_fails_on_the_base_blames_no_task(project, setup):
    project.plan([])
    project.commit(broken="")
    verify = "! ls broken"
    options = {"isolation": project.isolation(setup=setup), "verify": verify, "retries": 2}
    [aborted] = project.run("log $id; touch made; echo Made it", **options).aborted
    assert "the check already fails on the base" in aborted.why
    assert Path(aborted.kept, "made").exists()
    Path("broken").unlink()
    project.commit()
    assert project.run("log $id", **options).ok
    assert (project.log(), files(), project.store.get_task(1).result) == (
        ["1"],
        ["made"],
        "Made it",
    )


def test_no_task_is_blamed_for_a_commit_of_the_users_that_fails_the_check(project):
    project.plan([], [1])
    project.commit()
    options = {"isolation": project.isolation(), "verify": "! ls broken"}
    assert project.run("touch $id", until=["1"], **options).ok
    git("merge", BRANCH)
    project.commit(broken="")
    assert "already fails on the base" in project.run("touch $id", **options).aborted[0].why
    assert [files(tip) for tip in tips()] == [[], ["1"]]


def test_a_task_that_repairs_the_base_lets_the_others_land(project):
    project.plan([], [])
    project.commit(broken="")
    text = "log $id; if [ $id = 1 ]; then touch made; else rm broken; fi"
    assert project.run(text, isolation=project.isolation(), verify="! ls broken", jobs=1).ok
    assert (project.log(), files()) == (["1", "2"], ["made"])


def test_the_check_has_what_the_agent_and_the_setup_line_installed(project):
    project.plan([], [])
    project.commit(**{".gitignore": "deps\n"})
    text = "mark $id; await 1; await 2; touch $id deps"
    verify = "test -e deps && test -e tool && touch litter"
    assert project.run(text, isolation=project.isolation(setup="touch tool"), verify=verify).ok
    assert files() == [".gitignore", "1", "2"]


def test_the_setup_line_runs_again_for_what_other_work_needs(project):
    project.plan([], [])
    project.commit(**{".gitignore": "installed\n", "needs": "a\n"})
    text = """mark $id; await 1; await 2
        if [ $id = 1 ]; then echo b | tee -a needs >> installed; else await saw-1; touch 2; fi"""
    verify = ': > "$MARKS/saw-$TASKWEB_TASK_ID"; cmp needs installed'
    isolation = project.isolation(setup="cp needs installed")
    assert project.run(text, isolation=isolation, verify=verify).ok


def test_a_runner_killed_during_a_check_leaves_nothing_of_others_in_the_work(project):
    project.plan([], [])
    project.commit()
    verify = f'{SEEN}; touch litter; : > "$MARKS/littered-$seen"; sleep 600'
    runner = project.spawn(IN_TURN, "--worktree", "--verify", verify)
    project.awaited("littered-12")
    runner.kill()
    runner.wait(PATIENCE)
    project.store.abandon_task(1, force=True)
    assert project.run("log again", isolation=project.isolation(), verify="true").ok
    assert "again" not in project.log()
    assert files() == ["2"]


def test_work_that_cannot_be_merged_for_now_is_merged_later_without_the_agent(project):
    project.plan([])
    project.commit()
    text = "log $id; touch made; taskweb done $id --result Mine; mark done; await go"
    with project.running(text, isolation=project.isolation(), retries=1) as (_, report):
        project.awaited("done")
        git("switch", BRANCH)
        project.mark("go")
        assert "is checked out in" in report().aborted[0].why
    git("switch", "main")
    assert project.run(text, isolation=project.isolation()).ok
    assert (project.log(), files(), project.store.get_task(1).result) == (["1"], ["made"], "Mine")


def test_a_note_has_the_agent_run_again_on_work_whose_check_was_interrupted(project):
    project.plan([])
    project.commit()
    options = {"isolation": project.isolation(), "verify": f"{SEEN}; test -e 2 || sleep 600"}
    with project.running("touch $TASKWEB_ATTEMPT", **options):
        project.awaited("saw-1")
    project.store.update_task(1, note="Add a second file")
    assert project.run("touch $TASKWEB_ATTEMPT", **options).ok
    assert files() == ["1", "2"]


def test_giving_up_a_check_leaves_the_agents_daemon_running(project):
    project.plan([], [])
    project.commit()
    text = f"setsid sleep 600 > /dev/null 2>&1 & mark daemon-$id $!; {IN_TURN}"
    verify = f"""{SEEN}; case $seen in 1) {gate("saw-12")}; exit 1;; 12) sleep 600;;
        2) ps -o stat= -p $(cat $MARKS/daemon-2) | grep -v Z;; esac"""
    assert ids(project.run(text, isolation=project.isolation(), verify=verify).completed) == ["2"]


def test_a_conflict_that_names_no_file_does_not_replace_the_work_ahead(project):
    """Git cannot tell where a new file belongs if its folder has been split in two."""
    project.plan([], [])
    project.commit(**{"old/a": "a\n", "old/b": "b\n"})
    split = """
        case $id.$TASKWEB_ATTEMPT in
            1.*) await 2; mkdir x y; mv old/a x; mv old/b y;;
            2.1) mark 2; await landed; echo c > old/c;;
            2.*) mv old/c x;;
        esac
    """
    with project.running(split, isolation=project.isolation(), retries=1) as (_, report):
        wait_for(lambda: project.states()[0] == "completed")
        project.mark("landed")
        assert report().ok
    assert files() == ["x/a", "x/c", "y/b"]
    assert project.outcomes(2) == ["failed", "completed"]
