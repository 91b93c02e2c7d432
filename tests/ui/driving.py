"""Drive a page without a browser."""

import html
import re
import time


def settle(app):
    """Rerun until no job is running. The first may have to compile its kernels."""
    while any(button.label == "Cancel" for button in app.run().button):
        time.sleep(0.05)
    assert not app.exception
    return app


def text(app):
    """The page's verdict, notes and errors."""
    bodies = " ".join(element.proto.body for element in app.get("html"))
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", bodies, flags=re.DOTALL))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)
