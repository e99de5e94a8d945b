import contextlib

import pytest

from tests.apps import servers, widget_pages
from tests.apps.job import Job


@pytest.fixture
def job(cli):
    return Job(cli)


@pytest.fixture
def widget(tmp_path_factory):
    """`widget(NAME)` serves widgets/NAME.html until the test ends, and gives its address."""
    with contextlib.ExitStack() as sites:

        def serve(name):
            folder = tmp_path_factory.mktemp(name)
            if name == "pdfjs":
                widget_pages.write_fees(folder / "fees.pdf")
            return sites.enter_context(widget_pages.serve(name, folder)).url()

        yield serve


def _application(start):
    """A fixture that gives the address of a running application, and the folder that holds its state."""

    @pytest.fixture(scope="module", name=start.__name__)
    def running(tmp_path_factory):
        folder = tmp_path_factory.mktemp(start.__name__)
        with start(folder) as url:
            yield url, folder

    return running


django = _application(servers.django)
streamlit = _application(servers.streamlit)
gradio = _application(servers.gradio)
nicegui = _application(servers.nicegui)
dash = _application(servers.dash)
wagtail = _application(servers.wagtail)
datasette = _application(servers.datasette)
