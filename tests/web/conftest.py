import socket
import threading
from contextlib import ExitStack

import pytest

from dance_plugins import load_predictor
from dance_plugins.storage.bundled import pretrained_archive
from dance_plugins.web.app import create_app, server_for


@pytest.fixture(scope="module")
def serve():
    """Starts a real server for an advisor, and gives its address."""
    predictor = load_predictor(pretrained_archive("dance_ga"), cuda_device=-1)
    with ExitStack() as stack:

        def start(advisor):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            app = create_app(advisor, predictor, ["127.0.0.1"])
            server = server_for(app)
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            start.server = server
            return f"http://127.0.0.1:{listener.getsockname()[1]}"

        yield start
