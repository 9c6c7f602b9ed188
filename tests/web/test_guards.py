import re
import select
import socket
from contextlib import ExitStack

import httpx
import pytest

from benchmarks.serving import serving
from facefolio.web.guards import LARGE_AT_ONCE, LARGE_UPLOAD, MAX_AT_ONCE, MAX_UPLOAD


@pytest.fixture
def api(server):
    return server.client


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.origin, trust_env=False) as client:
        yield client


def begin_upload(server, framing):
    """A connection that has sent the headers of an upload, and none of its body."""
    connection = socket.create_connection(("127.0.0.1", server.client.base_url.port), timeout=60)
    headers = [
        "POST /api/search HTTP/1.1",
        "Host: 127.0.0.1",
        f"Authorization: Bearer {server.token}",
        "Content-Type: multipart/form-data; boundary=edge",
        framing,
    ]
    connection.sendall(("\r\n".join(headers) + "\r\n\r\n").encode())
    return connection


def test_everything_needs_the_token(api, stranger):
    paths = api.get("/api/openapi.json").json()["paths"]
    routes = [(method, re.sub("{.*?}", "1", path)) for path, methods in paths.items() for method in methods]
    routes += [("get", path) for path in ("/", "/static/js/main.js", "/api/openapi.json", "/?token=wrong")]
    assert len(routes) > 40
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é".encode()}):
        assert {stranger.request(*route, headers=headers).status_code for route in routes} == {401}


def test_the_link_becomes_a_same_site_cookie(server, stranger):
    welcome = stranger.get(server.link)
    assert welcome.headers["location"] == "/"
    assert {"httponly", "samesite=strict"} <= set(welcome.headers["set-cookie"].lower().split("; "))
    assert stranger.get("/api/faces/1/thumbnail").headers["content-type"] == "image/jpeg"


def test_the_token_in_an_address_opens_nothing_else(server, stranger):
    assert stranger.get("/api/faces/1/thumbnail", params={"token": server.token}).status_code == 401


@pytest.mark.parametrize("host", ["example.org", "127.0.0.1.example.org", "localhost:80@example.org", ""])
def test_foreign_hosts_are_refused(api, host):
    assert api.get("/api/status", headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["https://example.org", "null", "http://127.0.0.1:1", "http://localhost"])
def test_foreign_origins_are_refused(api, origin):
    assert api.post("/api/stats", json={}, headers={"Origin": origin}).status_code == 403


def test_its_own_origin_is_served(server, api):
    assert api.post("/api/stats", json={}, headers={"Origin": server.origin}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/faces/1/thumbnail", "/api/photos/1/picture", "/api/nothing"])
def test_answers_are_not_cached_and_have_a_strict_policy(api, path):
    headers = api.get(path).headers
    assert headers["cache-control"] == "no-store"
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]


def test_static_files_stay_inside_their_folder(api):
    assert api.get("/static/%2e%2e/guards.py").status_code == 404


def test_a_declared_oversize_upload_is_refused_unread(server):
    with begin_upload(server, f"Content-Length: {MAX_UPLOAD + 1}") as connection:
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")


def test_an_undeclared_oversize_upload_is_refused_before_its_end(server):
    opening = b'--edge\r\nContent-Disposition: form-data; name="image"; filename="a"\r\n\r\n'
    with begin_upload(server, "Transfer-Encoding: chunked") as connection:
        for chunk in (opening, *[bytes(2**20)] * (MAX_UPLOAD // 2**20)):
            connection.sendall(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")


def test_overload_is_refused_and_passes(server, api):
    with ExitStack() as waiting:
        for _ in range(MAX_AT_ONCE["working"]):
            connection = waiting.enter_context(
                begin_upload(server, "Content-Length: 99\r\nExpect: 100-continue")
            )
            assert connection.recv(4096).startswith(b"HTTP/1.1 100")
        busy = api.post("/api/stats", json={})
        assert (busy.status_code, busy.headers["retry-after"]) == (503, "1")
        assert api.get("/api/faces/1/thumbnail").status_code == 200
    assert any(api.post("/api/stats", json={}).status_code == 200 for _ in range(1000))


def test_a_large_upload_waits_unread_for_its_turn(server, api):
    large = f"Content-Length: {LARGE_UPLOAD + 1}\r\nExpect: 100-continue"
    with ExitStack() as open_ones:
        begun = []
        for _ in range(LARGE_AT_ONCE):
            begun.append(open_ones.enter_context(begin_upload(server, large)))
            assert begun[-1].recv(4096).startswith(b"HTTP/1.1 100")
        waiting = open_ones.enter_context(begin_upload(server, large))
        assert api.post("/api/stats", json={}).status_code == 200
        assert not select.select([waiting], [], [], 0)[0]
        begun[0].close()
        assert waiting.recv(4096).startswith(b"HTTP/1.1 100")


def test_behind_a_proxy_the_public_name_is_served_with_a_secure_cookie(gallery_file):
    public = {"Host": "faces.example.org", "Origin": "https://faces.example.org"}
    with serving(gallery_file, "--public-url", "https://Faces.example.org/") as server:
        api = server.client
        assert api.post("/api/stats", json={}, headers=public).status_code == 200
        assert "Secure" in api.get(server.link, headers=public).headers["set-cookie"]
        assert api.get("/", headers={**public, "Origin": "http://faces.example.org"}).status_code == 403


def test_wrong_calls_end_with_their_cause(run, server, tmp_path):
    for arguments, cause in [
        (["--port", server.client.base_url.port], "cannot be used"),
        (["--public-url", "http://faces.example.org"], "https://"),
        ([tmp_path / "nowhere"], "no file or folder"),
    ]:
        outcome = run("serve", "--no-browser", *arguments)
        assert (outcome.code, cause in outcome.err) == (2, True)
