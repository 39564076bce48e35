from django.apps import AppConfig


class TasksConfig(AppConfig):
    name = "taskweb.admin"
    label = "tasks"
    verbose_name = "Plans"
