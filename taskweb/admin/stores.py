"""Each store's health, problems, recovery points and archive."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from graphstore.operations.recovery import LATEST
from graphstore.results import Diagnosis, RecoveryPoint, Restoration, Tasks
from taskweb.admin import confirmation, rights
from taskweb.admin.models import fingerprint
from taskweb.admin.pages import attempt, page

MOST_PROBLEMS = 100
MOST_FAULTS = 10
ARCHIVE_PAGE = 100
STORES_PAGE = 50


@require_safe
def store_list(request: HttpRequest) -> HttpResponse:
    shown = Paginator(rights.visible(request), STORES_PAGE).get_page(request.GET.get("page"))
    stores = [served.summary() for served in shown]
    return page(request, "stores/list", "Stores", stores=stores, page=shown)


@require_safe
def store_detail(request: HttpRequest, name: str) -> HttpResponse:
    served = rights.served(request, name)
    store, feed = served.store, served.follow()
    summary, administers = store.get_summary(), rights.may(request, name, "list_snapshots")
    return page(
        request,
        "stores/detail",
        name,
        name=name,
        store=store,
        feed=feed,
        unreadable=served.summary().unreadable,
        summary=summary,
        problems=summary.problems[:MOST_PROBLEMS],
        health=store.health(),
        lock_wait=feed.activity.lock_wait(),
        faults=store.faults()[-MOST_FAULTS:][::-1],
        administers=administers,
        writable=rights.may(request, name, "restore"),
        points=store.list_snapshots().snapshots if administers else [],
    )


@require_POST
def snapshot(request: HttpRequest, name: str) -> HttpResponse:
    def say(point: RecoveryPoint) -> str:
        return f"Took recovery point {point.name}, of {_tasks(point.tasks)}."

    attempt(request, name, "snapshot", say)
    return redirect("admin:store", name)


def restore(request: HttpRequest, name: str, point: str) -> HttpResponse:
    def say(done: Restoration) -> str:
        return f"Restored recovery point {point}: {_differences(done)}."

    store = rights.open_store(request, name, "restore")
    found = [known for known in store.list_snapshots().snapshots if known.name == point]
    if not found:
        raise Http404
    store.get_summary()  # It catches up even where problems make the layout refuse a listing.
    tasks = store.recall()
    claimed = [task for task in tasks if task.state == "in_progress"]
    shown = fingerprint([[t.id for t in tasks], [(t.id, t.owner) for t in claimed]])
    if request.POST.get(confirmation.FIELD) == shown:
        attempt(request, name, "restore", say, name=point, force="force" in request.POST)
        return redirect("admin:store", name)
    if request.method == "POST":
        messages.warning(request, "Nothing was restored: tasks have come, gone or changed hands.")
    title = f"Restore {name} to recovery point {point}?"
    context = {"point": found[0], "total": len(tasks), "claimed": claimed, "confirmed": shown}
    return page(request, "stores/restore", title, name=name, **context)


@require_POST
def restore_wiped(request: HttpRequest, name: str) -> HttpResponse:
    def say(done: Restoration) -> str:
        return f"Brought the tasks back: {_differences(done)}."

    problems = rights.open_store(request, name, "restore").get_summary().problems
    if any(problem.restorable for problem in problems):
        attempt(request, name, "restore", say, name=LATEST)
    else:  # The same name would now stand for the newest recovery point.
        messages.info(request, "The tasks are back already.")
    return redirect("admin:store", name)


@require_POST
def doctor(request: HttpRequest, name: str) -> HttpResponse:
    def say(diagnosis: Diagnosis) -> str:
        left, fixed = len(diagnosis.problems), diagnosis.fixed
        more = [f"And {len(fixed[5:])} more repairs."] if fixed[5:] else []
        verdict = f"The doctor finds {left or 'no'} problem{pluralize(left)}."
        return " ".join([*fixed[:5], *more, verdict])

    chosen = {choice: request.POST.getlist(choice) for choice in ("accept", "revert")}
    attempt(request, name, "doctor", say, fix="fix" in request.POST, **chosen)
    return redirect("admin:store", name)


def archive(request: HttpRequest, name: str) -> HttpResponse:
    if request.method == "POST":
        _change_archive(request, name)
        return redirect("admin:store_archive", name)
    cursor = request.GET.get("cursor") or None
    archived = rights.run(request, name, "list_archived", limit=ARCHIVE_PAGE, cursor=cursor)
    writable = rights.may(request, name, "archive")
    title = f"Archive of {name}"
    return page(request, "stores/archive", title, name=name, archived=archived, writable=writable)


def _change_archive(request: HttpRequest, name: str) -> None:
    def archived(done: Tasks) -> str:
        return f"Archived {_tasks(len(done.tasks))}."

    def returned(done: Tasks) -> str:
        return f"Brought back {_tasks(len(done.tasks))}."

    if "days" in request.POST:
        attempt(request, name, "archive", archived, days=request.POST["days"])
    else:
        attempt(request, name, "unarchive", returned, task_ids=request.POST.getlist("task_id"))


def _differences(done: Restoration) -> str:
    return f"{len(done.added)} added, {len(done.changed)} changed, {len(done.removed)} removed"


def _tasks(count: int) -> str:
    return f"{count} task{pluralize(count)}"
