from django.urls import path

from taskweb.api import docs, views

urlpatterns = [
    path("whoami", views.whoami),
    path("stores", views.stores),
    path("stores/<store>/ops/<operation>", views.run_operation),
    path("stores/<store>/tasks", views.tasks),
    path("stores/<store>/tasks/<task_id>", views.task),
    path("stores/<store>/health", views.health),
    path("openapi.json", docs.document, name="openapi"),
    path("docs", docs.page, name="api-docs"),
]
