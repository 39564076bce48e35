"""Uses the admin over HTTP as a browser without JavaScript would."""

import html
import re
from html.parser import HTMLParser
from urllib.parse import urljoin

from tests.support.server import csrf_token

TASKS = "/admin/tasks/task/"


class Admin:
    def __init__(self, server, **login):
        self.server, self.browser = server, server.session(**login)

    def get(self, path, **query):
        return Page(self, self.browser.get(urljoin(self.server.url, path), params=query))

    def post(self, path, **fields):
        fields["csrfmiddlewaretoken"] = csrf_token(self.browser)
        return Page(self, self.browser.post(urljoin(self.server.url, path), fields))

    def tasks(self, **query):
        """The list's subjects, sorted."""
        return sorted(self.get(TASKS, **query).rows().values())

    def key(self, store, task_id):
        keys = self.get(TASKS, store=store, q=f"#{task_id}").rows()
        return next(key for key in keys if key.endswith(f"~{task_id}"))

    def task(self, store, task_id, view="change"):
        return self.get(f"{TASKS}{self.key(store, task_id)}/{view}/")

    def act(self, action, store, *task_ids):
        keys = [self.key(store, task_id) for task_id in task_ids]
        return self.post(f"{TASKS}?store={store}", action=action, index=0, _selected_action=keys)


class Page:
    def __init__(self, admin, response):
        self.admin, self.url = admin, response.url
        self.status, self.html = response.status_code, response.text
        self.text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())

    def rows(self):
        """A task list's subjects by key."""
        assert self.status == 200, self.text
        links = re.findall(r'field-title"><a href="[^"]*?([^"/]+)/change/[^"]*">(.*?)<', self.html)
        return {key: html.unescape(subject) for key, subject in links}

    @property
    def fields(self):
        """What the page's last form would send."""
        parser = _Forms()
        parser.feed(self.html)
        return parser.fields

    def submit(self, **changes):
        parser = _Forms()
        parser.feed(self.html)
        return self.admin.post(urljoin(self.url, parser.action), **(parser.fields | changes))


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self._open, self._in_textarea = {}, None, False

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = None if "disabled" in attrs else attrs.get("name")
        if tag == "form":
            self.fields, self.action = {}, attrs.get("action", "")
        elif tag in ("select", "textarea"):
            self._open, self._in_textarea = name, tag == "textarea"
        elif tag == "option" and "selected" in attrs:
            self._add(self._open, attrs["value"])
        elif tag == "input" and attrs.get("type") in ("checkbox", "radio"):
            self._add("checked" in attrs and name, attrs.get("value", "on"))
        elif tag == "input" and attrs.get("type") != "submit":
            value = attrs.get("value", "")
            self._add(name, value if attrs.get("type") == "hidden" else value.replace("\n", ""))

    def handle_data(self, data):
        if self._in_textarea:
            self._add(self._open, data.removeprefix("\n"))
            self._in_textarea = False

    def _add(self, name, value):
        if name:
            self.fields.setdefault(name, []).append(re.sub(r"\r?\n", "\r\n", value))
