"""Says what a file that we cannot read seems to be, from how it starts."""

import re

START_BYTES = 4000

# The first pattern that is found in the file's start gives the answer.
GUESSES = [
    (rb"\A(\x1f\x8b|BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd)", "compressed; unpack it first"),
    (rb"\APK\x03\x04|\A.{257}ustar", "an archive; unpack it first"),
    (rb"\A%PDF-", "a PDF document"),
    (rb"\A\x30[\x00-\x82].{0,2}[\x02\x06\x30]", "DER, such as a key or a certificate"),
    (rb"\Aversion https://git-lfs", "a Git LFS pointer; fetch the file with `git lfs pull`"),
    (rb"(?i)\A\s*<(!doctype html|html)", "a web page; download the raw file instead"),
    (rb"\A\s*<", "XML"),
    (rb"\A\s*\{\s*\"protocol\"\s*:", "requests of the adapter protocol"),
    (rb"\A\s*\{.*\"implementation\"\s*:", "a report of `curveproof check`"),
    (rb"\A\s*\{.*\"suites\"\s*:\s*\{", "a baseline of `curveproof check`"),
    (rb"\A\s*\{.*\"(\$schema|definitions|\$defs)\"\s*:", "a JSON Schema"),
    (rb"\A\s*[{[].*\"disposition\"\s*:", "ACVP's verdicts on a response, which hold no values"),
    (rb"\A\s*[{[].*\"(revision|acvVersion)\"\s*:", "an ACVP registration or message without tests"),
    (rb"\A\s*[{[].*\"model\"\s*:.*\"field\"\s*:", "a curve's parameters, for --curve-file"),
    (rb"\A\s*[{[].*\"(kty|keys)\"\s*:", "a JSON Web Key"),
    (rb"\A\s*\[\s*[\[\]{\"\d]", "a JSON list"),
    (rb"#include <|#ifndef |static const ", "C source; validate the same cases as JSON"),
    (rb"(?m)^(Title|PrivateKey|PublicKey|Availablein) *=", "a file of OpenSSL's evp_test"),
    (rb"-----BEGIN [A-Z ]+-----", "PEM, such as a key or a certificate"),
    (rb"(?m)\A(#[^\n]*\n|\s)*\w+ *= *\S", "NAME = VALUE text, without CAVP's [CURVE] sections"),
    (rb"\A[\w \"]+([,;\t][\w \"]+){2,}[\r\n]", "a table, such as CSV"),
]


def seems_to_be(data: bytes) -> str | None:
    """Finishes the sentence "it seems to be ..."."""
    start = data[:START_BYTES]
    return next((what for pattern, what in GUESSES if re.search(pattern, start, re.DOTALL)), None)
