"""Serving the review app on loopback."""

import errno
import getpass
import logging
import socket
from collections.abc import Callable
from pathlib import Path

from waitress.server import create_server

from biomarker_miner.callbacks import Notify, no_notices
from biomarker_miner.campaign.reviewing import Review
from biomarker_miner.campaign.runs import Run
from biomarker_miner.errors import InputError
from biomarker_miner.web.app import create_app

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765  # fixed, so that an open tab finds a restarted server


def serve(
    run: Run | Path | str,
    reviewer: str | None = None,
    port: int | None = None,
    *,
    ready: Callable[[str], object] = lambda address: None,
    notify: Notify = no_notices,
) -> None:
    """Serve until interrupted, and call `ready` with the page's address. The reviewer is by default the login name."""
    with _listen(port) as listener:
        review = Review(run, getpass.getuser() if reviewer is None else reviewer)
        notify(f"Verdicts by {review.reviewer} go to {review.run.log.path}. Stop with Ctrl+C.")
        if review.run.checked_settings.until:
            notify("This run has `until`, so re-ranking it leaves verdicts out. Other runs use them.")
        port = listener.getsockname()[1]
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a held arrow key queues requests, harmlessly
        server = create_server(create_app(review, port), sockets=[listener], max_request_body_size=1 << 20)
        ready(f"http://{LOOPBACK}:{port}/")
        server.run()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(0)
        raise InputError(f"Cannot listen on that port: {error.strerror}. Choose another with --port.") from error
