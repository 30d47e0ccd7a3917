"""Settings in layers: the defaults, then a file, then each --set."""

from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..engine.backends import backend_names
from ..engine.setup import AUTO, Target
from ..pipelines.box.settings import PATH_KEYS, BoxSettings
from ..pipelines.errors import InputError, did_you_mean
from ..pipelines.perception.cards import is_path, read_card, user_path
from ..pipelines.settings import Settings
from ..pipelines.sources.documents import (
    MOST_DEPTH,
    Document,
    Key,
    blame,
    parse_document,
    read_document,
    validated,
)
from .viewer.fields import ReviewSettings


class Config(Settings):
    """A survey records its settings, so the box's are kept apart: they hold zones and addresses."""

    box: BoxSettings
    review: ReviewSettings = ReviewSettings()

    @property
    def settings(self) -> Settings:
        return Settings(**{name: getattr(self, name) for name in Settings.model_fields})


def load_settings(path: Path | None = None, overrides: Sequence[str] = ()) -> Settings:
    return load_config(path, overrides).settings


def load_config(path: Path | None = None, overrides: Sequence[str] = ()) -> Config:
    users = _users_layers(path, overrides)
    layers = [_shipped("default.yaml"), _shipped("box.yaml"), *users]
    _check_new_models(layers)
    config = validated(Config, layers)
    _check_backends(layers, config)
    _check_branches(users, config)
    return config


def changes(path: Path | None, overrides: Sequence[str]) -> Callable[[Settings], Settings]:
    """Lays the user's settings over those that a survey was made with."""
    users = _users_layers(path, overrides)

    def changed(stored: Settings) -> Settings:
        under = Document("the survey", stored.model_dump(mode="json"))
        return validated(Config, [under, _shipped("box.yaml"), *users]).settings

    return changed


def _shipped(name: str) -> Document:
    text = (files("roadcap.configs") / name).read_text(encoding="utf-8")
    return parse_document(text, name, is_shipped=True)


def _users_layers(path: Path | None, overrides: Sequence[str]) -> list[Document]:
    layers = [read_document(path, "config file")] if path else []
    if path:
        _anchor_paths(layers[0].values, path.parent)
    return [*layers, *map(_override, overrides)]


def _override(text: str) -> Document:
    origin, (key, equals, value) = f"--set {text}", text.partition("=")
    if not equals or not key.strip() or key.count(".") > MOST_DEPTH:
        raise InputError(origin, "this isn't KEY=VALUE", "For example: --set engine.threads=2")
    values: Any = parse_document(f"value: {value}", origin).values["value"]
    for part in reversed(key.strip().split(".")):
        values = {part: values}
    return Document(origin, values)


def _models(values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    models = values.get("models")
    return (
        {name: own for name, own in models.items() if isinstance(own, dict)}
        if isinstance(models, dict)
        else {}
    )


def _anchor_paths(values: dict[str, Any], folder: Path) -> None:
    """A path in a config file counts from that file."""
    engine = values["engine"] if isinstance(values.get("engine"), dict) else {}
    for section in (engine, *_models(values).values()):
        for key in ("card", "file", "key_file"):
            if isinstance(text := section.get(key), str) and (key != "card" or is_path(text)):
                section[key] = str((folder / user_path(text)).resolve())
    for *parents, key in PATH_KEYS:
        inner: Any = values
        for name in ("box", *parents):
            inner = inner.get(name) if isinstance(inner, dict) else None
        if isinstance(inner, dict) and isinstance(text := inner.get(key), str) and "\0" not in text:
            is_preset = key == "camera" and Path(text).stem == text
            inner[key] = text if is_preset else str((folder / user_path(text)).absolute())


def _check_backends(layers: list[Document], settings: Settings) -> None:
    known = [*backend_names(), AUTO]
    for key, names in _backends(settings):
        for name in (target.backend for target in (Target.all_of(names) if names else ())):
            if name not in known:
                cause = f"'{'.'.join(key)}' can't be '{name}'"
                raise blame(layers, key, cause, did_you_mean(name, known))


def _backends(settings: Settings) -> Iterator[tuple[Key, list[str] | None]]:
    yield ("engine", "backend"), settings.engine.backend
    yield ("engine", "options"), list(settings.engine.options)
    for name, own in settings.models.items():
        yield ("models", name, "backend"), own.backend
        yield ("models", name, "options"), list(own.options)
        yield from ((("models", name, "place"), rule.backend) for rule in own.place)
        for branch, how in own.branches.items():
            yield ("models", name, "branches", branch, "backend"), how.backend


def _check_new_models(layers: list[Document]) -> None:
    """A model with no card anywhere is more often a misspelt one than a new one."""
    models = [item for layer in layers for item in _models(layer.values).items()]
    carded = list(dict.fromkeys(str(name) for name, own in models if "card" in own))
    for name in (str(name) for name, _ in models if str(name) not in carded):
        remedy = f"{did_you_mean(name, carded)} A new model needs a 'card'."
        raise blame(layers, ("models", name), f"'models.{name}' isn't a known model", remedy)


def _check_branches(users_layers: list[Document], settings: Settings) -> None:
    """Only the user's own: the defaults may name branches that a swapped-in card lacks."""
    for layer in users_layers:
        for name, own in _models(layer.values).items():
            known = read_card(settings.models[name].card)[0].branches if own.get("branches") else {}
            for branch in (branch for branch in own.get("branches") or () if branch not in known):
                key = ("models", name, "branches", branch)
                cause = f"{name} has no branch '{branch}'"
                raise blame([layer], key, cause, did_you_mean(branch, known))
