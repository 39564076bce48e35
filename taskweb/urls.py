from django.urls import path

from taskweb import pages
from taskweb.accounts.views import ChangePassword, Login, Logout
from taskweb.admin.site import site as admin
from taskweb.api import diffs, home, new_stores, openapi
from taskweb.api import views as api
from taskweb.api.activity import activity
from taskweb.api.replay import replay
from taskweb.metrics.views import metrics

urlpatterns = [
    path("", pages.dashboard, name="home"),
    path("s/<store>", pages.dashboard, name="store"),
    path("s/<store>/tasks/<task_id>", pages.dashboard, name="task"),
    path("s/<store>/tasks/<task_id>/detail", api.task_detail, name="task-detail"),
    path("s/<store>/tasks/<task_id>/changes", diffs.changes),
    path("s/<store>/activity", activity, name="activity"),
    path("s/<store>/replay", replay),
    path("s/<store>/plan", new_stores.plan_details),
    path("s/<store>/plan/copy", new_stores.copy_plan),
    path("home", home.sections),
    path("home/store", new_stores.start_store),
    path("home/plan", new_stores.add_plan),
    path("home/demo", new_stores.open_demo),
    path("login", Login.as_view(), name="login"),
    path("logout", Logout.as_view(), name="logout"),
    path("password", ChangePassword.as_view(), name="password"),
    path("healthz", pages.healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("api/v1/whoami", api.whoami),
    path("api/v1/stores", api.stores),
    path("api/v1/stores/<store>/ops/<operation>", api.run_operation),
    path("api/v1/stores/<store>/tasks", api.tasks),
    path("api/v1/stores/<store>/tasks/<task_id>", api.task),
    path("api/v1/stores/<store>/health", api.health),
    path("api/v1/openapi.json", openapi.as_json, name="openapi"),
    path("api/v1/docs", openapi.as_page, name="api-docs"),
    path("admin/", admin.urls),
]

handler404 = pages.not_found
handler500 = pages.server_error
