"""The command line, beside a running install. Each time includes starting Python."""

from functools import partial
from itertools import count

from benchmarks.rig.large_addresses import TASK
from benchmarks.rig.large_history import COLLECTION
from benchmarks.rig.large_writes import await_quiet, case_file
from benchmarks.rig.timing import COMMAND


def time_commands(table, install, scratch, site):
    exported, numbers = scratch / "exported", count(1)

    def add(name, *arguments, target=None, given=None, **options):
        """`given` makes the last argument afresh for each run."""
        work = partial(install.cli, *name.split(), *arguments, **options)
        table.add(f"remit {name}", work, target, given)

    def written(name, text):
        await_quiet()
        (scratch / name).write_text(text)
        return scratch / name

    def edited_export():
        file = exported / "systems" / "s2.yaml"
        written(file, file.read_text().replace("roles:\n    - ", f"roles:\n    - new{next(numbers)}\n    - ", 1))
        return exported

    install.cli("config", "export", exported)
    add("--help", target=COMMAND)
    add("config check", exported, target=COMMAND)
    for name in ("init", "user list", "secret list", "kb list", "audit mirror", "doctor"):
        add(name)
    add("user add", "--role", "s1_staff", given=lambda: f"added{next(numbers)}")
    add("secret set", "key", input="kiwi-2048")
    add("config export", exported)
    add("run", TASK["request"], "--url", site, "--as", "p0")
    add("eval run")
    add("controller test", "s1_c1")
    add("kb search", COLLECTION, given=lambda: f"Who approves a refund of {next(numbers)} yuan?")
    add("config import", "-m", "Import", "--discard-draft", given=edited_export)
    add("eval import", "-m", "Import", given=lambda: written("cases.csv", case_file()))
    add("kb add", COLLECTION, given=lambda: written("note.md", f"Refunds over {next(numbers)} yuan need a manager."))
    await_quiet()
    add("audit export", scratch / "audit.csv")
    add("audit verify")
    add("backup", given=lambda: scratch / f"backup{next(numbers)}.zip")
