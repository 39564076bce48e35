"""How groups add up to rights. tests/taskweb/test_access.py checks that every route obeys them."""

import pytest
from django.contrib.auth.models import Group

from taskweb.accounts.access import Caller
from taskweb.accounts.models import Role, Token
from taskweb.accounts.people import add_user

pytestmark = pytest.mark.django_db


def roles(user, store):
    return [role for role in Role if Caller.of(user).can(role, store)]


def test_a_limited_group_covers_only_the_stores_that_match():
    user = add_user("erin", Role.EDITOR, ["shop", "blog-*"])
    assert roles(user, "shop") == roles(user, "blog-2") == [Role.VIEWER, Role.EDITOR]
    assert roles(user, "shop-2") == roles(user, "Shop") == []


def test_each_store_gets_the_highest_role_that_covers_it():
    user = add_user("erin", Role.ADMINISTRATOR, ["shop"])
    user.groups.add(Group.objects.get(name="viewer"))
    assert (roles(user, "shop"), roles(user, "blog")) == (list(Role), [Role.VIEWER])
    assert Caller.of(user).is_staff
    assert not Caller.of(user).manages_accounts


def test_a_group_without_access_grants_nothing(django_user_model):
    user = django_user_model.objects.create_user("erin")
    user.groups.add(Group.objects.create(name="bystanders"))
    assert roles(user, "shop") == []


def test_a_token_is_not_stored():
    _, secret = Token.issue(add_user("erin", Role.VIEWER), "laptop")
    assert secret not in str(Token.objects.values().get())
