"""One HTTP POST a request."""

import asyncio
import re
import shlex
import threading
from base64 import b64encode
from collections.abc import Mapping

import httpx2

from curveproof.conformance.protocol.messages import (
    DEFAULT_TIMEOUT,
    MAX_REPLY_BYTES,
    BadReplyError,
    DeadlineError,
    Message,
    OverloadError,
    TransportError,
)
from curveproof.conformance.text import plain
from curveproof.conformance.transports.masking import Masker
from curveproof.engine.errors import CurveproofError


def parse_endpoint(text: str, what: str = "the endpoint") -> httpx2.URL:
    """The message never quotes the text, which may hold a password."""
    try:
        url = httpx2.URL(text.strip())
        has_host = url.host and "%" not in url.host
        port_fits = url.port is None or 0 <= url.port < 65536
        if url.scheme in ("http", "https") and has_host and port_fits:
            return url
    except (httpx2.InvalidURL, ValueError):
        pass
    raise CurveproofError(f"{what} must be a URL like http://HOST:PORT/ or https://HOST/")


def without_secrets(url: httpx2.URL) -> str:
    return str(url.copy_with(username=None, password=None, query=None, fragment=None))


def check_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """The HTTP library would refuse the same ones later, quoting their values."""
    for name, value in headers.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise CurveproofError("a header's name has a character that HTTP forbids")
        if not re.fullmatch(r"[\t -~]*", value.strip()):
            raise CurveproofError(f"the value of the header {name} is not one line of ASCII")
    return {name: value.strip() for name, value in headers.items()}


def _secrets_in(url: httpx2.URL) -> list[str]:
    """What `without_secrets` leaves out, and the header that carries a password."""
    secrets = [value for _, value in url.params.multi_items()]
    secrets.append(url.query.decode())
    if url.username or url.password:
        basic = b64encode(f"{url.username}:{url.password}".encode()).decode()
        secrets += [url.password or url.username, basic]
    return secrets


class HttpTransport:
    """With `address`, connects there and never resolves the URL's host."""

    can_restart = False
    takes_new_cases = True

    def __init__(
        self,
        endpoint: str,
        timeout: float = DEFAULT_TIMEOUT,
        headers: Mapping[str, str] | None = None,
        address: str | None = None,
        proxy: str | None = None,
    ) -> None:
        url = parse_endpoint(endpoint)
        self.target = shlex.quote(without_secrets(url))
        self._url = url.copy_with(host=address) if address else url
        self._extensions = {"sni_hostname": url.raw_host.decode()}
        self._timeout = timeout
        headers = check_headers(headers or {})
        proxy_url = parse_endpoint(proxy, "the proxy") if proxy else None
        proxy_secrets = _secrets_in(proxy_url) if proxy_url else []
        self._masker = Masker([*headers.values(), *_secrets_in(url), *proxy_secrets])
        self._client = httpx2.AsyncClient(
            headers=headers,
            proxy=proxy_url,
            verify=httpx2.create_ssl_context(),  # honours SSL_CERT_FILE
            # Shorter than servers keep an idle connection, so that none is closed as it is reused.
            limits=httpx2.Limits(keepalive_expiry=1),
            timeout=None,
            trust_env=False,
        )
        self._client.headers.update({"Host": url.netloc.decode(), "Accept-Encoding": "identity"})
        # Only a deadline on the async client stops a reply that drips in.
        self._loop = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._task: asyncio.Task[object] | None = None
        self._busy = threading.Lock()
        self._closed = False

    def exchange(self, request: Message) -> bytes:
        try:
            with self._busy:
                if not self._closed:
                    return self._masker.reply(self._loop.run(self._exchange(request)))
        except asyncio.CancelledError:
            pass
        except TimeoutError:
            raise DeadlineError(f"no complete reply within {self._timeout:g} s") from None
        except (httpx2.LocalProtocolError, httpx2.RemoteProtocolError):
            # Their messages quote what was sent or echoed, headers included.
            raise TransportError("the connection ended without a valid HTTP reply") from None
        except (httpx2.HTTPError, OSError) as error:
            cause = plain(self._masker.text(str(error)) or type(error).__name__, 200)
            raise TransportError(f"cannot reach the endpoint: {cause}") from error
        raise CurveproofError("the transport is closed")

    async def _exchange(self, request: Message) -> bytes:
        self._task = asyncio.current_task()
        post = self._client.stream("POST", self._url, json=request, extensions=self._extensions)
        async with asyncio.timeout(self._timeout), post as response:
            if (status := response.status_code) != 200:
                kind = {413: OverloadError, 504: DeadlineError}.get(status, TransportError)
                raise kind(f"the endpoint replied {status}, not 200")
            if response.headers.get("Content-Encoding", "identity").lower() != "identity":
                raise BadReplyError("the endpoint's reply is compressed")
            body = bytearray()
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise BadReplyError(f"the reply is over {MAX_REPLY_BYTES} bytes")
            return bytes(body)

    def reset(self) -> str:
        """The client has already dropped any connection that failed."""
        return ""

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        while not self._busy.acquire(timeout=0.1):
            if task := self._task:
                task.get_loop().call_soon_threadsafe(task.cancel)
        try:
            self._loop.run(self._client.aclose())
            self._loop.close()
        finally:
            self._busy.release()
