from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import pre_save


class AccountsConfig(AppConfig):
    name = "taskweb.accounts"

    def ready(self) -> None:
        from taskweb.accounts.people import end_access_on_deactivation

        pre_save.connect(end_access_on_deactivation, sender=settings.AUTH_USER_MODEL)
