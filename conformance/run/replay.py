"""The options with which a replay command reaches the implementation as the run did."""

import shlex

from curveproof.conformance.run.options import CONFIG, Options, Origin
from curveproof.conformance.transports.http import parse_endpoint, without_secrets


def replay_target(options: Options, origin: Origin) -> str:
    """Repeats what the command line gave, except secrets. The replay reads the file again."""
    words = []
    if origin.file and (origin.file_names_target or origin.file != CONFIG):
        words += ["--config", str(origin.file)]
    if "curve_file" in origin.given:
        words += ["--curve-file", str(options.curve_file)]
    if "vectors" in origin.given:
        for path in options.vectors:
            words += ["--vectors", str(path)]
    if "timeout" in origin.given:
        words += ["--timeout", f"{options.timeout:f}".rstrip("0").rstrip(".")]
    if "proxy" in origin.given and options.proxy:
        words += ["--proxy", without_secrets(parse_endpoint(options.proxy, "the proxy"))]
    if "baseline" in origin.given and "baseline" in origin.in_file:
        words += ["--baseline", str(options.baseline)]  # the file's own may know the case
    if "requests" in origin.given:
        words += ["--requests", str(options.requests)]
    if not origin.file_names_target:
        words += _target_words(options)
    # A path need not be UTF-8, but a report must be.
    return shlex.join(words).encode(errors="backslashreplace").decode()


def _target_words(options: Options) -> list[str]:
    if options.url:
        return [without_secrets(parse_endpoint(options.url))]
    if options.adapter:
        return ["--adapter", options.adapter]
    if options.responses:
        return ["--responses", str(options.responses)]
    return ["--", *options.command]
