from django.db import models


class StoreName(models.Model):
    """The name of a PostgreSQL store, on which the replicas that share this database agree."""

    name = models.TextField(primary_key=True)
    key = models.TextField()  # It is the store's address, without a user or a password.

    def __str__(self) -> str:
        return self.name
