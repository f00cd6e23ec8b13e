"""A signed-in user who reads the server's pages and submits their forms, as a browser without JavaScript does."""

import io
import time
import zipfile
from urllib.parse import urljoin

from bs4 import BeautifulSoup

TIMEOUT_SECONDS = 60


class PageClient:
    def __init__(self, server, credentials=None):
        self.server, self.session = server, server.sign_in(credentials)

    @property
    def text(self):
        return " ".join(self.document.main.get_text().split())

    def open(self, path):
        return self._load(self.session.get(f"{self.server.url}/{path}"))

    def follow(self, link_text):
        link = next(link for link in self.document.select("main a") if link_text in link.text)
        return self._load(self.session.get(urljoin(self.response.url, link["href"])))

    def submit(self, button_text, files=None, **values):
        """Press the first button with `button_text`. `values` replace those of fields that its form must have."""
        button = next(button for button in self.document.select("button") if button.text == button_text)
        form = button.find_parent("form")
        assert {*values, *(files or ())} <= {field["name"] for field in form.select("[name]")}
        fields = {field["name"]: field.get("value", "") for field in form.select("input:not([type=checkbox])")}
        for select in form.select("select"):
            option = select.select_one("[selected]") or select.option
            fields[select["name"]] = option.get("value", option.text)
        if button.get("name"):
            fields[button["name"]] = button["value"]
        url = urljoin(self.response.url, form["action"])
        if form.get("enctype"):
            parts = {name: (None, str(value)) for name, value in (fields | values).items()}
            return self._load(self.session.post(url, files=parts | (files or {})))
        return self._load(self.session.post(url, fields | values))

    def reload_until(self, is_ready):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not is_ready(self.text):
            assert time.monotonic() < deadline, self.text
            time.sleep(0.05)
            self._load(self.session.get(self.response.url))
        return self

    def wait_for_task(self):
        return self.reload_until(lambda text: "reloads by itself" not in text)

    def _load(self, response):
        self.response = response
        if response.headers["Content-Type"].startswith("text/html"):
            self.document = BeautifulSoup(response.text, "html.parser")
        return self


def build_class_zip(files_by_student):
    """Return an archive with a directory for each student."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for student, files in files_by_student.items():
            for filename, source in files.items():
                archive.writestr(f"{student}/{filename}", source)
    return buffer.getvalue()
