"""`remit controller`: scaffold, test and import controllers."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from remit.capabilities import scaffold
from remit.capabilities.importing import mcp, openapi
from remit.capabilities.importing.document import MAX_BYTES
from remit.capabilities.importing.operation import Operation, as_parts, choose
from remit.capabilities.plugins import installed
from remit.config_files import load, to_yaml
from remit.errors import Refused
from remit.policy import urls
from remit.policy.compiled import Policy
from remit.policy.destinations import destinations
from remit_site.boot import boot
from remit_site.commands.output import json_option, print_json

if TYPE_CHECKING:
    from remit.agent.contract_tests import Unattended


@click.group()
def command() -> None:
    """Scaffold, test and import controllers."""


@command.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--system", default="my_system", show_default=True, help="The key of the system that it is for.")
@json_option
def new(folder: Path, system: str, as_json: bool) -> None:
    """Write a plugin package with one working controller into FOLDER."""
    written = scaffold.create(folder, system)
    if as_json:
        print_json({"files": written})
    else:
        click.echo(f"Wrote {len(written)} files. {folder / 'README.md'} says how to install and test them.")


@command.command()
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--config", "path", type=click.Path(path_type=Path), help="A configuration to test, and not the draft.")
@click.option("--live", "user", metavar="NAME", help="Send good read-only calls to the real system, as this account.")
@json_option
def test(keys: tuple[str, ...], path: Path | None, user: str | None, as_json: bool) -> None:
    """Run the contract tests on these controllers, or on all, against a stand-in for their system."""
    from remit.agent.contract_tests import check_contract

    policy = Policy(load(path), installed) if path else _draft()
    runnable = [key for key, controller in policy.config.controllers.items() if controller.implementation]
    if not (keys or runnable):
        raise Refused("There is no controller with an implementation to test.")
    if user and not path:
        _require_released_addresses(policy, keys or runnable)
    results = {}
    for key in keys or runnable:
        results[key] = asyncio.run(check_contract(policy, key, _live_host(policy, key, user) if user else None))
        for check in () if as_json else results[key]:
            click.echo(f"{key}: {check.name}: {check.status}. {check.detail}".strip())
    passed = all(check.status != "failed" for checks in results.values() for check in checks)
    if as_json:
        print_json({"passed": passed, "controllers": {k: [c._asdict() for c in cs] for k, cs in results.items()}})
    if not passed:
        raise SystemExit(1)


def _import_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        click.option("-m", "--reason", help="Add them to the draft, for this reason. Without it, they are printed."),
        click.option("--all", "everything", is_flag=True, help="Take every operation."),
        click.option("--only", multiple=True, metavar="GLOB", help="Take those with this key, name, tag or label."),
        click.option("--owner", default="", help="Who answers for them."),
        click.option("--secret", help="The name of the stored secret that they send."),
        click.option("--system", required=True, help="The key of the system that they are for."),
    ):
        function = option(function)
    return function


@command.command("import-openapi")
@click.argument("document", type=click.File("rb"))
@click.option("--auth", type=click.Choice(["cookies", "basic", "none"]), default="cookies", help="The person's login.")
@_import_options
def import_openapi(document: BinaryIO, auth: str, system: str, secret: str | None, owner: str, **choice: Any) -> None:
    """List the operations of an OpenAPI 3 or Swagger 2 DOCUMENT, or make controllers of some."""
    known = _draft().systems.get(system)
    content, home = document.read(MAX_BYTES + 1), known.home if known else ""
    _take(openapi.operations(content, system, base_url=home, secret=secret, auth=auth, owner=owner), system, **choice)


@command.command("import-mcp")
@click.argument("url")
@_import_options
def import_mcp(url: str, system: str, secret: str | None, owner: str, **choice: Any) -> None:
    """List the tools of the MCP server at URL, or make controllers of some."""
    boot()
    from apps.accounts.vault import read_secret

    token = read_secret(secret) if secret else None
    if secret and token is None:
        raise Refused(f'The secret "{secret}" is not set. Add it with `remit secret set`.')
    _take(mcp.operations(url, system, token=token, secret=secret, owner=owner), system, **choice)


def _take(
    operations: list[Operation], system: str, only: tuple[str, ...], everything: bool, reason: str | None, as_json: bool
) -> None:
    if not (only or everything):
        if reason:
            raise click.UsageError("Choose operations with --only, or take them all with --all.")
        return _list(operations, as_json)
    chosen = operations if everything else choose(operations, only)
    skipped = {operation.key: operation.skipped for operation in chosen if operation.skipped}
    controllers = {operation.key: operation.controller for operation in chosen if not operation.skipped}
    for key, why in skipped.items():
        click.echo(f"Warning: {key} is left out. {why}", err=True)
    revision = None if reason is None else _save(chosen, system, reason)
    if as_json:
        print_json({"controllers": controllers, "skipped": skipped, "revision": revision})
    elif revision is None:
        click.echo(to_yaml({"controllers": controllers}), nl=False)
    else:
        click.echo(f"Revision {revision} has {len(controllers)} imported controllers. It is not released.")
    return None


def _list(operations: list[Operation], as_json: bool) -> None:
    if as_json:
        shown = ("key", "name", "label", "summary", "tags", "skipped")
        print_json({"operations": [{name: getattr(operation, name) for name in shown} for operation in operations]})
        return
    for operation in operations:
        click.echo(f"{operation.key}\t{operation.label}\t{operation.skipped or operation.summary}")
    click.echo(f"{len(operations)} operations. Take some with --only, or all with --all.", err=True)


def _save(chosen: list[Operation], system: str, reason: str) -> int:
    actor = boot()
    from apps.registry.actions import put_parts

    return put_parts(as_parts(_draft().config, system, chosen), actor=actor, reason=reason).number


def _draft() -> Policy:
    boot()
    from apps.registry import serving

    return serving.policy_of(serving.draft_revision())


def _require_released_addresses(draft: Policy, keys: Sequence[str]) -> None:
    """Any editor can change the draft, and a live test sends a login and secrets wherever it says."""
    from apps.registry import serving
    from remit.agent.contract_tests import system_of

    live = serving.policy_of(serving.live_revision())
    released, new = {(place.secret, place.origin) for place in destinations(live)}, set[str]()
    for key in keys:  # a test runs it whether or not anybody holds it
        name, controller = system_of(draft, key), draft.controllers[key]
        home = urls.origin_of(draft.systems[name].home)
        known = live.origins_named_by(name) if name in live.systems else set()
        new |= {home, *draft.origins_named_by(name)} - known
        sent = [(controller.http.secret, home)] if controller.http else []
        sent += [(controller.mcp.secret, urls.origin_of(controller.mcp.url))] if controller.mcp else []
        new |= {origin for secret, origin in sent if secret and (secret, origin) not in released}
    if new:
        raise Refused(
            f"The draft would send a login or a secret to {', '.join(sorted(new))}, which no release allows yet. "
            "Release it first, or run `remit config export --draft DIR`, read it, and give --config DIR."
        )


def _live_host(policy: Policy, key: str, name: str) -> "Unattended":
    """Everything is read from the vault beforehand, as the tests run in an event loop."""
    boot()
    from apps.accounts import vault
    from apps.accounts.models import User
    from remit.agent.contract_tests import Unattended, system_of

    user = User.objects.filter(username=name).first()
    if user is None:
        raise Refused(f"There is no account called {name}.")
    controller = policy.controllers.get(key)
    names = [call.secret for call in (controller.http, controller.mcp) if call and call.secret] if controller else []
    secrets = {secret: vault.read_secret(secret) for secret in names}
    return Unattended(vault.read_login(user, system_of(policy, key)), secrets.get)
