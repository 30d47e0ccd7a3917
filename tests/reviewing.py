"""Making decisions, and talking to `roadcap view`, as tests need to."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from roadcap.app import api
from roadcap.pipelines.store.changes import Changes
from roadcap.pipelines.store.geometry import register_functions
from roadcap.pipelines.store.selection import REVIEWS
from roadcap.pipelines.store.survey import Survey

NASTY = '=1+1 <script>alert("x")</script> & <img src=x onerror=alert(1)> \'ü'


def decide(survey, element, **changes):
    with Survey.edit(survey) as db:
        db.decisions.decide(element, Changes(**changes))


def add(survey, layer="signs", **changes):
    with Survey.edit(survey) as db:
        return db.decisions.add_missed(layer, Changes(**changes))


def undo(survey):
    with Survey.edit(survey) as db:
        return db.decisions.undo()


def execute(survey, *statements):
    """Edits the file as another program would, and returns what the last statement gives."""
    with closing(sqlite3.connect(survey)) as db, db:
        register_functions(db)
        return [db.execute(statement).fetchall() for statement in statements][-1]


def as_if_mapped(survey, *statements):
    """Changes the machine's own answer, which an edit by another program would not."""
    execute(survey, *statements, "DELETE FROM gis_edits")


def held(survey, review=REVIEWS, **filters):
    """Each element's properties and `at`, by its id."""
    return {
        one.properties["id"]: one.properties | {"at": (one.geometry or {}).get("coordinates")}
        for one in api.read(survey, review=review, **filters)
    }


def signs(survey):
    return list(held(survey, review=(), kind="sign"))


class Viewer:
    def __init__(self, url):
        self.url, self.port = url, urlsplit(url).port

    def ask(self, path, body=None, **headers):
        """The reply, with its `body`."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=40)
        own = {} if body is None else {"Content-Type": "application/json"}
        own |= {name.replace("_", "-"): value for name, value in headers.items()}
        text = None if body is None else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, text, own)
        with connection.getresponse() as reply:
            reply.body = reply.read()
        connection.close()
        return reply

    def __call__(self, path, body=None):
        reply = self.ask(path, body)
        assert reply.status == 200, reply.body
        return json.loads(reply.body)


@contextmanager
def viewing(roadcap, survey, *options, **variables):
    command = [roadcap.path, "view", survey, "--json", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, command)), env=os.environ | variables, **pipes) as server:
        try:
            yield Viewer(json.loads(server.stdout.readline())["url"])
        finally:
            server.terminate()
        assert (server.communicate()[1], server.returncode) == ("", 0)
