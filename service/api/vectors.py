"""Downloading vectors, and having them checked."""

from contextlib import ExitStack
from hashlib import sha256

from flask import Response, request
from pydantic import BaseModel, Field

from curveproof.conformance.run.cache import CODE_DIGEST
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.errors import NotFoundError
from curveproof.service.api import route
from curveproof.service.guards import read_body
from curveproof.service.repeats import repeatable
from curveproof.service.runs import Name
from curveproof.service.state import service
from curveproof.service.work.bundle import bundle
from curveproof.service.work.downloads import Wanted
from curveproof.vectors.formats import FORMATS, find_format
from curveproof.vectors.formats.vector_file import VectorFile
from curveproof.vectors.generation.suites import select_suites
from curveproof.vectors.judging.policies import parse_policy
from curveproof.vectors.operations import find_operation
from curveproof.vectors.release import RELEASE
from curveproof.vectors.validation import Validation


class FileQuery(BaseModel):
    seed: Name = Field("0", description="Any text. It refreshes every free choice.")
    format: Name = Field("json", description=f"One of: {', '.join(FORMATS)}.")
    policy: list[Name] = Field([], description="Policies that change verdicts.")

    def wanted(self, curve: Curve, op: str) -> Wanted:
        return Wanted(curve.name, op, self.seed, self.format, parse_policy(self.policy).name)


class BundleQuery(FileQuery):
    curve: list[Name] = Field([], description="Curves; all, if there is none.")
    op: list[Name] = Field([], description="Operations; all, if there is none.")


class Suite(BaseModel):
    curve: str
    op: str
    formats: list[str]
    url: str


class Index(BaseModel):
    release: str = RELEASE
    suites: list[Suite]


def formats_of(curve: Curve, op: str) -> list[str]:
    return [name for name, form in FORMATS.items() if form.holds(curve, op)]


def _as_download(response: Response, name: str, tag: str) -> Response:
    response.set_etag(tag)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    response.cache_control.no_cache = True  # a new release changes the file at the same URL
    response.make_conditional(request)
    return response


@route("GET /api/v1/vectors", Index)
def suites() -> Index:
    """Every curve and operation that has vectors."""
    return Index(
        suites=[
            Suite(
                curve=curve.name,
                op=op,
                formats=formats_of(curve, op),
                url=f"{request.path}/{curve.name}/{op}",
            )
            for curve, op in select_suites(all_curves())
        ]
    )


@route(
    "GET /api/v1/vectors/<curve>/<op>",
    *dict.fromkeys(form.media_type for form in FORMATS.values()),
    query=FileQuery,
)
def vector_file(curve: str, op: str, query: FileQuery) -> Response:
    """One vector file: the same bytes as `curveproof vectors` gives."""
    found, form = find_curve(curve), find_format(query.format)
    compressed = request.accept_encodings["gzip"] > 0
    wanted = query.wanted(found, find_operation(found, op).name)
    download = service().downloads.get(wanted, compressed)
    response = Response(download.body, mimetype=form.media_type)
    response.vary.add("Accept-Encoding")
    if compressed:
        response.content_encoding = "gzip"
    _as_download(response, form.file_name(found, op), download.sha256 + "-gz" * compressed)
    return response if "seed" in request.args else repeatable(response)


@route("GET /api/v1/vectors.tar.gz", "application/gzip", query=BundleQuery)
def vector_bundle(query: BundleQuery) -> Response:
    """Many vector files, with their hashes in SHA256SUMS.

    The same request gives the same bytes. Files not yet cached are generated as they are sent.
    """
    form, downloads = find_format(query.format), service().downloads
    named = {find_curve(name) for name in query.curve}
    curves = [curve for curve in all_curves() if curve in named or not named]
    chosen = [suite for suite in select_suites(curves, query.op) if form.holds(*suite)]
    files = {form.file_name(*suite): query.wanted(*suite) for suite in chosen}
    if not files:
        raise NotFoundError("no suite has these curves and operations in this format")
    seat = ExitStack()
    seat.enter_context(downloads.shelf(query.wanted(*chosen[0])).seats.taken())
    contents = ((name, downloads.get_seated(wanted)) for name, wanted in files.items())
    response = Response(bundle(contents), mimetype="application/gzip")
    response.implicit_sequence_conversion = False  # or the ETag check would build it all first
    response.call_on_close(seat.close)
    tag = sha256(ascii((RELEASE, CODE_DIGEST, files)).encode()).hexdigest()
    return _as_download(response, "curveproof-vectors.tar.gz", tag)


@route("POST /api/v1/validate", Validation, body=VectorFile)
def validate() -> Validation:
    """Recompute every case of a vector file.

    The body is the file itself: ours, Wycheproof's, or NIST CAVP text.
    """
    return service().validate(read_body(service().settings.max_upload_mb << 20))
