"""Turns a command line into a request: a function of the words, the directory and the variables."""

import difflib
import functools
import itertools
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from seedb.cmdline.values import values
from seedb.common.errors import Code, Error
from seedb.common.settings import Settings, checked
from seedb.protocol.agents import Doctor
from seedb.protocol.base import Request
from seedb.protocol.caller import Caller, Options
from seedb.protocol.catalog import Command, commands
from seedb.protocol.daemon import Help, Version
from seedb.protocol.parameters import CommandParameter, parameters

_HELP = ("--help", "-h")
# Anything else that starts with dashes, such as `-5` or `--- notes ---`, is a value.
_LONG_OPTION = re.compile(r"--[a-zA-Z][\w-]*(=.*)?", re.DOTALL)


class Invocation(Struct):
    request: Request[Any]
    options: Options
    caller: Caller

    @property
    def holds_rows(self) -> bool:
        """True if its output format prints nothing until every column is known."""
        return self.caller.settings.output in ("table", "csv")


def parse(words: list[str], env: dict[str, str], cwd: str) -> Invocation:
    request, options = parse_request(words, cwd)
    if isinstance(request, Help | Version | Doctor):
        # These must work when the settings are broken.
        caller = Caller(settings=Settings(output=options.output), cwd=cwd, env=env)
        return Invocation(request, options, caller)
    return Invocation(request, options, Caller.of(options, env, cwd))


def parse_request(words: list[str], cwd: str) -> tuple[Request[Any], Options]:
    common: list[str] = []
    name, rest = _find_command(words, common)
    kind = commands().get(name)
    request: Request[Any]
    try:
        if kind is None:
            request = Help(topic=name.split())
        elif (own := _sort_words(kind, iter(rest), common)) is None:
            request = Help(topic=kind.command.split())
        else:
            request = kind.from_command_line(values(kind, kind.command, own), cwd)
        options = msgspec.convert(values(Options, "", common) if common else {}, Options)
        for key, value in options.as_settings().items():
            checked(key, value, f"--{key}")
        return request, options
    except msgspec.ValidationError as fault:
        cause = re.sub(r"(.*) - at `\$\.(\w+).*", r"bad \2: \1", str(fault))
        raise Error(Code.USAGE, cause, f"see: seedb help {name}") from fault


def wants_json(words: list[str], env: dict[str, str]) -> bool:
    """Whether an error is wanted as JSON, judged from a command line that may not parse."""
    chosen, rest = env.get("SEEDB_OUTPUT", ""), iter(words)
    for word in itertools.takewhile(lambda word: word != "--", rest):
        if word in ("-o", "--output"):
            chosen = next(rest, "")
        elif word.startswith("--output="):
            chosen = word.partition("=")[2]
    return chosen.lower() in ("json", "jsonl")


def _find_command(words: list[str], common: list[str]) -> tuple[str, list[str]]:
    """The longest run of words that names a command or a group of them, and the words after it."""
    name, rest = "", iter(words)
    for word in rest:
        longer = f"{name} {word}" if name else word
        if _take_option(word, rest, _flags(Options), common):
            continue
        if not name and word in ("--version", "-V"):
            return Version.command, []
        if longer in _names_and_groups():
            name = longer
        elif name in commands():
            return name, [word, *rest]
        elif word in _HELP:
            break
        else:
            raise unknown_command(longer)
    return name, []


@functools.cache
def _names_and_groups() -> set[str]:
    return {name.rsplit(" ", cut)[0] for name in commands() for cut in range(name.count(" ") + 1)}


def unknown_command(name: str) -> Error:
    group = name.rpartition(" ")[0]
    if group and (siblings := [known for known in commands() if known.startswith(group + " ")]):
        hint = f"{group} has " + ", ".join(
            dict.fromkeys(known[len(group) :].split()[0] for known in siblings)
        )
    elif close := difflib.get_close_matches(name, commands(), n=1):
        hint = f"did you mean `seedb {close[0]}`? `seedb help` lists the commands"
    else:
        hint = "`seedb help` lists the commands"
    return Error(Code.USAGE, f"there is no {'option' if name[:1] == '-' else 'command'} {name!r}", hint)


def _sort_words(kind: Command, rest: Iterator[str], common: list[str]) -> list[str] | None:
    """The command's words in a form that Typer cannot misread, or None if they ask for help."""
    own: list[str] = []
    arguments: list[str] = []
    flags = _flags(kind)
    for word in rest:
        if word == "--":
            arguments += [word, *rest] if kind.passes_on else rest
        elif option := _take_option(word, rest, flags, own):
            arguments += rest if option.last else []
        elif _take_option(word, rest, _flags(Options), common):
            pass
        elif word in _HELP and not (kind.passes_on and arguments):
            return None
        elif _LONG_OPTION.fullmatch(word) and not kind.passes_on:
            known = ", ".join(flag for flag in flags if flag.startswith("--"))
            hint = f"its options are {known}; " if known else ""
            message = f"{kind.command} has no option {word.partition('=')[0]}"
            raise Error(Code.USAGE, message, hint + "put -- before a value that starts with --")
        else:
            arguments.append(word)
    return [*own, "--", *arguments]


def _take_option(
    word: str, rest: Iterator[str], flags: dict[str, CommandParameter], taken: list[str]
) -> CommandParameter | None:
    """If the word is one of these options, move it and its value to `taken`."""
    flag, joined, value = word.partition("=") if word.startswith("--") else (word, "", "")
    option = flags.get(flag)
    if option and option.kind is bool:
        taken.append(option.flags[-1] + joined + value)
    elif option:
        given = value if joined else next(rest, None)
        if given is None:
            raise Error(Code.USAGE, f"{flag} needs a value", f"write {flag} {option.metavar}")
        taken += [option.flags[-1], given]
    return option


@functools.cache
def _flags(kind: type[Struct]) -> dict[str, CommandParameter]:
    return {flag: parameter for parameter in parameters(kind) for flag in parameter.flags}
