"""init, doctor and demo."""

from typing import Annotated

import typer

from yishi.cli.help import Command
from yishi.cli.terminal import plain, terminal_of
from yishi.core.words import say

commands = typer.Typer()

_SIGNS = {"ok": ("✓", "green"), "note": ("!", "yellow"), "problem": ("✗", "red")}


@commands.command(cls=Command)
def init(context: typer.Context) -> None:
    terminal = terminal_of(context)
    made = terminal.workspace.init()
    terminal.show(made, lambda: terminal.line(say("cli.made" if made["created"] else "cli.kept", home=made["home"])))


@commands.command(cls=Command)
def doctor(context: typer.Context, call_model: Annotated[bool, typer.Option("--call-model")] = False) -> None:
    terminal = terminal_of(context)
    checks = terminal.workspace.doctor(call_model=call_model)

    def draw() -> None:
        for check in checks:
            terminal.line(plain(*_SIGNS[check["status"]]), " ", check["message"].replace("\n", "\n  "))

    terminal.show(checks, draw)
    if any(check["status"] == "problem" for check in checks):
        raise typer.Exit(1)


@commands.command(cls=Command)
def demo(context: typer.Context) -> None:
    from yishi.cli.demo import give_tour

    give_tour(terminal_of(context))
