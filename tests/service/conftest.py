from contextlib import ExitStack, closing

import pytest

from tests.service.harness import PausedEndpoint, RunningService, endpoint


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One service with the default settings, for tests that leave it as it was."""
    with closing(RunningService(tmp_path_factory.mktemp("service"))) as service:
        yield service


@pytest.fixture
def cleanup():
    """An ExitStack that is closed when the test ends."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(tmp_path, cleanup):
    """Starts a service of the test's own, with the given settings."""

    def start(**settings):
        service = RunningService(tmp_path, **settings)
        cleanup.callback(service.close)
        return service

    return start


@pytest.fixture
def serve(cleanup):
    """Starts a mock endpoint. It takes the arguments of `endpoint`."""

    def serve(*args, **options):
        return cleanup.enter_context(endpoint(*args, **options))

    return serve


@pytest.fixture
def paused(serve):
    """A PausedEndpoint that is being served at its `url`."""
    paused = PausedEndpoint()
    paused.url = serve(paused).url
    yield paused
    paused.resumed.set()
