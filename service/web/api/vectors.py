"""The routes that download vector files and validate uploaded ones."""

from contextlib import ExitStack
from hashlib import sha256

from flask import Response, request, url_for
from pydantic import BaseModel, Field

from curveproof.conformance.run.cache import CODE_DIGEST
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.errors import NotFoundError
from curveproof.service.runs import Name
from curveproof.service.web.api import route
from curveproof.service.web.guards.limits import (
    body_chunks,
    count_against_rate_limit,
    drop_client_if_it_stalls,
)
from curveproof.service.web.repeats import repeatable
from curveproof.service.web.state import service
from curveproof.service.work.bundle import bundle
from curveproof.service.work.downloads import Download, FileKey
from curveproof.vectors.formats import FORMATS, find_format
from curveproof.vectors.formats.vector_file import VectorFile
from curveproof.vectors.generation.suites import select_suites
from curveproof.vectors.judging.policies import parse_policy
from curveproof.vectors.operations import find_operation
from curveproof.vectors.release import RELEASE
from curveproof.vectors.validation import Validation


class FileQuery(BaseModel):
    seed: Name = Field("0", description="Any text. Another seed gives other random inputs.")
    format: Name = Field("json", description=f"One of: {', '.join(FORMATS)}.")
    policy: list[Name] = Field([], description="Policies that change verdicts.")

    def key(self, curve: Curve, op: str) -> FileKey:
        return FileKey(curve.name, op, self.seed, self.format, parse_policy(self.policy).name)


class BundleQuery(FileQuery):
    curve: list[Name] = Field([], description="Curves; all, if there is none.")
    op: list[Name] = Field([], description="Operations; all, if there is none.")

    def files(self) -> dict[str, FileKey]:
        """The files by name, in the catalogue's order however the query lists them."""
        form = find_format(self.format)
        named = {find_curve(name) for name in self.curve}
        curves = [curve for curve in all_curves() if curve in named] if named else all_curves()
        return {
            name: self.key(curve, op)._replace(part=part)
            for curve, op in select_suites(curves, self.op)
            if form.holds(curve, op)
            for part, name in enumerate(form.file_names(curve, op))
        }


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


def fetch_file(key: FileKey, gzipped: bool = False) -> Download:
    """A vector file for the current request. A fresh one counts against the rate limit."""
    if key.fresh:
        count_against_rate_limit()
    return service().downloads.get(key, gzipped)


def _mark_as_download(response: Response, name: str, etag: str) -> None:
    """Adds a download's headers. The status becomes 304 if the client has this ETag already."""
    response.set_etag(etag)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    response.cache_control.no_cache = True  # a new release changes the file at the same URL
    response.make_conditional(request)


@route("GET /api/v1/vectors", Index)
def suites() -> Index:
    """Every curve and operation that has vectors."""
    return Index(
        suites=[
            Suite(
                curve=curve.name,
                op=op,
                formats=formats_of(curve, op),
                url=url_for(".vector_file", curve=curve.name, op=op),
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
    """One vector file: the same bytes as `curveproof vectors` gives.

    In wycheproof-compat, ECDSA's is that of the curve's usual hash. The archive has the others.
    """
    found = find_curve(curve)
    form = find_format(query.format)
    key = query.key(found, find_operation(found, op).name)
    gzipped = request.accept_encodings["gzip"] > 0
    download = fetch_file(key, gzipped)
    response = Response(download.body, mimetype=form.media_type)
    response.vary.add("Accept-Encoding")
    etag = download.sha256
    if gzipped:
        response.content_encoding = "gzip"
        etag += "-gz"
    _mark_as_download(response, form.file_names(found, op)[0], etag)
    return response if key.fresh else repeatable(response)


@route("GET /api/v1/vectors.tar.gz", "application/gzip", query=BundleQuery)
def vector_bundle(query: BundleQuery) -> Response:
    """Many vector files, with their hashes in SHA256SUMS.

    The same request gives the same bytes. Files not yet cached are generated as they are sent.
    """
    files = query.files()
    if not files:
        raise NotFoundError("no suite has these curves and operations in this format")
    first = next(iter(files.values()))  # all have the same seed and policy
    if first.fresh:
        count_against_rate_limit()
    downloads = service().downloads
    contents = ((name, downloads.wait_for(key)) for name, key in files.items())
    response = Response(bundle(contents), mimetype="application/gzip")
    # Otherwise Werkzeug would build the whole archive first, to find its length.
    response.implicit_sequence_conversion = False
    etag = sha256(ascii((RELEASE, CODE_DIGEST, files)).encode()).hexdigest()
    _mark_as_download(response, "curveproof-vectors.tar.gz", etag)
    drop_client_if_it_stalls()
    # This comes last: after an error, nothing would close the response and end the admission.
    admission = ExitStack()
    admission.enter_context(downloads.quota(first).archives.admit())
    response.call_on_close(admission.close)
    return response


@route("POST /api/v1/validate", Validation, body=VectorFile)
def validate() -> Validation:
    """Recompute every case of a vector file.

    The body is the file itself: ours, Wycheproof's, Rooterberg's, or NIST's CAVP or ACVP.
    Send an ACVP prompt and its results as a JSON list of the two.
    """
    limit = service().settings.max_upload_mb << 20
    return service().uploads.validate(body_chunks(limit))
