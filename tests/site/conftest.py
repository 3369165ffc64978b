"""A part of the real site, built once, and a browser that notes whatever goes wrong."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

from tests import browser
from tests.site.parts import NOTEBOOKS


@pytest.fixture(scope="session")
def site(request):
    """In pytest's cache, so that both workers and the next run share the build."""
    pytest.importorskip("sphinx_revealjs", reason="the site needs the teach extra")
    home = request.config.cache.mkdir("web")
    folder = home / "some course" / "site"
    command = [sys.executable, "-m", "honest_eval.teach", "site", folder, "--only", *NOTEBOOKS]
    with FileLock(home / "lock"):
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(site):
    """The site's address on loopback, two folders down from the host's root."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parents[1])) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some%20course/site"
        server.shutdown()


@pytest.fixture(scope="module")
def chromium():
    if not browser.AVAILABLE:
        pytest.skip(browser.MISSING)
    with browser.chromium() as running:
        yield running


@pytest.fixture(scope="module")
def expect(chromium):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def visit(chromium, site, served):
    """Opens a page from its file or from the host. An error or a stray request fails the test."""
    contexts, faults = [], []

    def visit(name, size=(1366, 768), host=False, **options):
        base = served if host else site.as_uri()
        context = chromium.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        contexts.append(context)
        context.on("request", lambda r: r.url.startswith((base, "data:")) or faults.append(r.url))
        context.on(
            "response", lambda response: response.status < 400 or faults.append(response.url)
        )
        context.on("weberror", lambda error: faults.append(error.error))
        page = context.new_page()
        page.goto(f"{base}/{name}")
        if options.get("java_script_enabled", True):
            page.evaluate("document.fonts.ready")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
