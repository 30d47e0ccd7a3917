"""roadcap view"""

import os
import signal
import socket
import sys
import time
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

import typer

from ...pipelines.errors import InputError
from .. import console
from . import options, road_options

if TYPE_CHECKING:
    from ..viewer.fields import OwnField
    from ..viewer.site import Site
    from ..web import Server

_USUAL_PORT = 8750
_TOKEN = "ROADCAP_VIEW_TOKEN"


def view(
    survey: options.Survey,
    tiles: Annotated[
        str | None,
        typer.Option(metavar="URL|FILE", help="A background: a tile server, or a .mbtiles file."),
    ] = None,
    attribution: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The credit for those tiles.")
    ] = None,
    footage: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Where the videos are now.")
    ] = None,
    region: options.Region = None,
    codes: options.Codes = None,
    roads: road_options.Roads = None,
    road_fields: road_options.Fields = None,
    roads_crs: road_options.Crs = None,
    roads_layer: road_options.Layer = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Settings, with your own review.fields.")
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="To listen on. Beyond loopback it needs a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help=f"By default {_USUAL_PORT}, or any if taken."),
    ] = None,
    token_file: Annotated[str | None, typer.Option(metavar="FILE", help=f"Or {_TOKEN}.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    as_json: options.AsJson = False,
    _verbose: options.Verbose = False,
) -> None:
    """Look at a survey on a map, and review it. Ctrl-C ends it."""
    from ...pipelines.evidence.footage import Footage
    from ...pipelines.export.extract import Options
    from ...pipelines.sources.secrets import secret
    from ...pipelines.sources.tables.centrelines import RoadsFile
    from ..viewer.site import Site
    from ..viewer.tiles import Tiles
    from ..web import require_token

    require_token(host, token := secret(token_file, _TOKEN), f"Give --token-file or {_TOKEN}.")
    background = Tiles.named(tiles, attribution) if tiles else None
    file = RoadsFile.parse(roads, road_fields or (), roads_crs, roads_layer)
    how = Options(photos=False, region=region, codes=codes, roads=file)
    site = Site(survey, Footage(survey, footage or ()), background, how, _fields(config))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(_serve(site, host, port, token)) as server, suppress(KeyboardInterrupt):
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        url = f"http://{f'[{name}]' if ':' in name else name}:{server.server_address[1]}/"
        if as_json:
            console.print_json({"url": url})
        else:
            print(f"Showing {survey} at {url}{'?token=YOUR-TOKEN' * bool(token)}  Ctrl-C ends it.")
        sys.stdout.flush()
        if browser and not as_json and _has_screen():
            webbrowser.open(url + f"?{urlencode({'token': token})}" * bool(token))
        while True:
            time.sleep(1)


def _fields(config: Path | None) -> dict[str, "OwnField"]:
    if not config:
        return {}
    from ..config import load_config

    return load_config(config).review.fields


def _serve(site: "Site", host: str, port: int | None, token: str | None) -> "Server":
    from ..web import Server

    if port is None:
        with suppress(InputError):
            return Server((host, _USUAL_PORT), token, site.answer)
    return Server((host, port or 0), token, site.answer)


def _has_screen() -> bool:
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
