"""A secret that an endpoint echoes stays out of every report, and changes no verdict."""

import json
from contextlib import closing

import pytest

from curveproof.conformance.run.runner import run_check
from curveproof.conformance.transports.http import HttpTransport
from curveproof.conformance.transports.masking import Masker
from curveproof.engine.errors import CurveproofError
from tests.conformance import unruly
from tests.conformance.harness import RANDOM, cases, endpoint, quick_plan, victim

SECRET = "Zq8xWv3kJp5mRt7y"


def run_against(respond, value, suffix=""):
    with endpoint(respond) as url:
        transport = HttpTransport(url + suffix, headers={"X-Key": value})
        with closing(transport):
            return run_check(transport, quick_plan(cases=[RANDOM]))


@pytest.mark.parametrize("key", ["error", "skip", "reject", "out"])
def test_no_part_of_a_secret_survives_where_text_is_cut(key):
    # A report cuts text at 200, 300 and 1,000 characters.
    paddings = iter([192, 292, 992] * len(cases(RANDOM)))

    def echo(handler, request):
        if request["op"] == "hello":
            return unruly.answer(request) | {"name": "-" * 192 + handler.headers["X-Key"]}
        return {"results": [{key: "-" * next(paddings) + SECRET} for _ in request["cases"]]}

    text = run_against(echo, SECRET).to_json().decode()
    assert "[hidd" in text and SECRET[:4] not in text


def test_a_secret_in_a_reply_that_is_not_json_is_hidden():
    def echo(handler, request):
        handler.reply(200, f"{'-' * 72}{handler.path}".encode())

    with pytest.raises(CurveproofError, match="not JSON") as error:
        run_against(echo, "", suffix=f"?k={SECRET}")
    assert SECRET[:3] not in str(error.value)


@pytest.mark.parametrize(
    ("value", "reply", "masked"),
    [
        ("Bearer abc12", {"error": "bad token abc12!"}, {"error": "bad token [hidden]!"}),
        ("x7", {"error": "x7 is not 0x7f"}, {"error": "[hidden] is not 0x7f"}),
        ("a/b+c==", {"error": "key=a%2Fb%2Bc%3D%3D"}, {"error": "key=[hidden]"}),
        ("id=s3cret; x=y", {"s3cret": 1}, {"[hidden]": 1}),
        ("123456", {"version": 123456}, {"version": "[hidden]"}),
        ("abc123", {"out": "abc123"}, {"out": "[hidden]"}),
        ("abc123", {"out": "00abc12300"}, {"out": "00abc12300"}),
        ("0123456789ab", {"out": "000123456789ab"}, {"out": "[hidden]"}),
    ],
)
def test_secrets_of_any_length_and_spelling_are_hidden(value, reply, masked):
    assert json.loads(Masker([value]).reply(json.dumps(reply).encode())) == masked


@pytest.mark.parametrize(
    "value", ["critical", "high", "unknown", "out", "xdh", "X25519", "5a", "1"]
)
def test_a_header_s_value_never_changes_a_report(value):
    def faulty(handler, request):
        return unruly.answer(request, "wrong", victim().inputs["private"])

    masked, plain = run_against(faulty, value), run_against(faulty, "")
    assert (masked.counts, masked.failures) == (plain.counts, plain.failures)
    assert [(c.id, c.severity) for c in masked.causes] == [(c.id, c.severity) for c in plain.causes]
