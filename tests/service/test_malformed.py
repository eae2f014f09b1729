"""Malformed HTTP is the client's fault: it never gives 500, or blames the service's disk."""

import pytest

FILE = "/api/v1/vectors/P-256/double"
ARCHIVE = "/api/v1/vectors.tar.gz?curve=P-256&op=double"
FAR_FUTURE = "Mon, 01 Jan 9999999999 00:00:00 GMT"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=x"


def status_of(service, line, headers=(), body=""):
    fields = {"Host": "localhost", "Connection": "close", **dict(headers)}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    connection, status = service.send_raw(f"{line} HTTP/1.1\r\n{head}\r\n{body}".encode("latin-1"))
    connection.close()
    return status


@pytest.mark.parametrize(
    "body", ["zz\r\n{}\r\n0\r\n\r\n", "-2\r\n{}\r\n", "2\r\n{}xx0\r\n\r\n"], ids=repr
)
@pytest.mark.parametrize(
    ("path", "media_type"),
    [
        ("/api/v1/validate", "application/json"),
        ("/api/v1/runs", "application/json"),
        ("/check", FORM),
        ("/validate", MULTIPART),
    ],
)
def test_a_bad_chunk_is_a_bad_request(shared, path, media_type, body):
    headers = {"Transfer-Encoding": "chunked", "Content-Type": media_type}
    assert status_of(shared, f"POST {path}", headers, body) == 400


@pytest.mark.parametrize("path", [FILE, ARCHIVE, "/static/site.css"])
@pytest.mark.parametrize("header", ["If-Modified-Since", "If-Unmodified-Since", "If-Range"])
def test_an_impossible_date_is_ignored(shared, path, header):
    assert status_of(shared, f"GET {path}", {header: FAR_FUTURE}) == 200


@pytest.mark.parametrize(
    "value",
    ["", "[", "\xff\xfe", '"', "9" * 5000, "*;q=x, =;=", "a:b:c"],
    ids=lambda v: ascii(v[:9]),
)
@pytest.mark.parametrize("path", ["/docs", "/api/v1/runs/0", FILE, "/static/site.css"])
def test_no_header_value_is_a_server_error(shared, path, value):
    names = [
        "Host",
        "Origin",
        "Accept",
        "Accept-Encoding",
        "Authorization",
        "Cookie",
        "Content-Type",
        "Content-Length",
        "If-Match",
        "If-None-Match",
        "If-Modified-Since",
        "If-Range",
        "Range",
        "X-Forwarded-Prefix",
        "X-Forwarded-Proto",
        "X-Forwarded-Host",
    ]
    statuses = {name: status_of(shared, f"GET {path}", {name: value}) for name in names}
    assert {name: status for name, status in statuses.items() if status >= 500} == {}


@pytest.mark.parametrize(
    "text", ["%00", "%ff", "%ed%a0%80", "\xff", "%0d%0a", "9" * 5000], ids=lambda v: ascii(v[:9])
)
def test_no_text_in_a_url_is_a_server_error(shared, text):
    paths = [
        *("/api/v1/runs/{}", "/api/v1/runs?before={}", "/api/v1/curves/{}", "/static/{}", "/?q={}"),
        *(FILE + "?seed={}", FILE + "?policy={}", "/curves/P-256/double?page={}", "//{}//"),
    ]
    statuses = {path: status_of(shared, f"GET {path.format(text)}") for path in paths}
    assert {path: status for path, status in statuses.items() if status >= 500} == {}


@pytest.mark.parametrize(
    ("path", "media_type", "body"),
    [
        ("/validate", "multipart/form-data", "no boundary"),
        ("/validate", "multipart/form-data; boundary=\xff", "--\xff--"),
        ("/validate", MULTIPART, "--x\r\n\xff\r\n\r\n"),
        ("/check", FORM, "endpoint=%ff%00&headers=%ff:%ff"),
        ("/api/v1/runs", "application/json", '{"endpoint": "\\ud800"}'),
        ("/api/v1/runs", "application/json", '{"endpoint": "http://[::1"}'),
        ("/api/v1/compute/P-256/mul_base", "application/json", '{"in": {"k": "\\u0000"}}'),
    ],
    ids=ascii,
)
def test_a_malformed_body_is_refused(shared, path, media_type, body):
    headers = {"Content-Type": media_type, "Content-Length": len(body)}
    assert status_of(shared, f"POST {path}", headers, body) in (400, 422)
