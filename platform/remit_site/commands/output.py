"""How commands print. With `--json`, standard output holds one JSON document and nothing else."""

import json
from typing import Any

import click

from remit.errors import Refused


def _remember(ctx: click.Context, param: click.Parameter, value: bool) -> bool:
    ctx.meta["json"] = value
    return value


json_option = click.option("--json", "as_json", is_flag=True, callback=_remember, help="Print one JSON document.")


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, ensure_ascii=False, default=str))


def report(as_json: bool, data: Any, text: str) -> None:
    if as_json:
        print_json(data)
    else:
        click.echo(text)


def report_refusal(ctx: click.Context, refusal: Refused) -> None:
    click.echo(f"Error: {refusal}", err=True)
    if ctx.meta.get("json"):
        print_json({"error": str(refusal)})
