"""Sets one value in YAML or JSON text, and leaves the rest of the text as it is."""

import json
import re
from collections.abc import Mapping, Sequence

import yaml

Value = str | int | Mapping[str, "Value"]

_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_PLAIN = re.compile(r"[A-Za-z0-9][\w.^*+ -]*(?<! )", re.ASCII)
_NOT_TEXT = ("null", "true", "false", "yes", "no", "on", "off")
_LINE_END = re.compile(r"\r?\n|\Z")


def with_value(text: str, path: Sequence[str], value: Value) -> str:
    """Raises YAMLError. An alias on the path can defeat it, so check what the result says."""
    newline = "\r\n" if "\r\n" in text else "\n"
    node = yaml.compose(text.replace("\t", " "), Loader=yaml.BaseLoader)
    if not isinstance(node, yaml.MappingNode):
        lines = _block(path, value, 0)
        return text + newline * (text[-1:] not in ("", "\n")) + newline.join([*lines, ""])
    while True:
        key, child = next(((k, v) for k, v in node.value if k.value == path[0]), (None, None))
        if key is None or child is None:
            return _added(text, node, path, value, newline)
        path = path[1:]
        if not (path and isinstance(child, yaml.MappingNode)):
            return _replaced(text, node, key, child, path, value, newline)
        node = child


def _added(
    text: str, parent: yaml.MappingNode, path: Sequence[str], value: Value, newline: str
) -> str:
    if not parent.flow_style:
        return _after_line(text, _end(parent), path, value, _column(parent.value[0][0]), newline)
    entry = json.dumps(_nested(path, value))[1:-1]
    if not parent.value:
        return text[: _end(parent) - 1] + entry + text[_end(parent) - 1 :]
    at = _end(parent.value[-1][1])
    return f"{text[:at]}, {entry}{text[at:]}"


def _replaced(
    text: str,
    parent: yaml.MappingNode,
    key: yaml.Node,
    old: yaml.Node,
    path: Sequence[str],
    value: Value,
    newline: str,
) -> str:
    if path and old.value == "" and not parent.flow_style:
        return _after_line(text, _end(key), path, value, _column(key) + 2, newline)
    new = _nested(path, value)
    start, end = _end(key), _end(old)
    # Comments within the old value move to just above its key.
    quoted = isinstance(old, yaml.ScalarNode)
    comments = _COMMENT.findall(text[start : old.start_mark.index if quoted else end])
    line = text.rfind("\n", 0, start) + 1
    above = "".join(f"{' ' * _column(key)}{comment}{newline}" for comment in comments)
    written = json.dumps(new) if parent.flow_style else _flow(new)
    return f"{text[:line]}{above}{text[line:start]}: {written}{text[end:]}"


def _after_line(
    text: str, index: int, path: Sequence[str], value: Value, indent: int, newline: str
) -> str:
    at = next(_LINE_END.finditer(text, index)).start()
    return newline.join([text[:at], *_block(path, value, indent)]) + (text[at:] or newline)


def _end(node: yaml.Node) -> int:
    """Where its text ends. A block's own mark lies beyond the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.index)


def _column(node: yaml.Node) -> int:
    return int(node.start_mark.column)


def _nested(path: Sequence[str], value: Value) -> Value:
    return {path[0]: _nested(path[1:], value)} if path else value


def _block(path: Sequence[str], value: Value, indent: int) -> list[str]:
    lines = [f"{' ' * (indent + 2 * depth)}{_flow(key)}:" for depth, key in enumerate(path)]
    return [*lines[:-1], f"{lines[-1]} {_flow(value)}"]


def _flow(value: Value) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(each)}" for key, each in value.items()) + "}"
    plain = isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT
    return str(value) if plain else json.dumps(value)
