import shutil
import subprocess
from dataclasses import replace

from django.db import connection

from apps.audit.models import Entry, Head
from apps.changes import integrity
from apps.changes.git import program, syncing
from apps.changes.models import Checkpoint
from apps.registry import actions, snapshots
from apps.registry.models import Revision
from remit.config_files import export, load
from tests.fixtures.audit_log import drop_triggers


def git(*arguments):
    return subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def test_a_checkout_of_any_commit_imports_to_its_content_hash(office, tmp_path):
    office.widen()
    syncing.sync()
    office.edit("business_systems", "办公", description="Two\nlines\n\n")
    actions.put_parts({("business_systems", "erp"): None}, actor=office.editor.actor, reason="Remove it")
    assert syncing.sync().error == ""
    git("clone", program.folder(), clone := tmp_path / "clone")
    for back, revision in enumerate(Revision.objects.all()):
        git("-C", clone, "checkout", f"main~{back}")
        assert snapshots.hash_of(load(clone)) == revision.content_hash
        files = {str(file.relative_to(clone)): file.read_text() for file in clone.rglob("*.yaml")}
        assert files == export(snapshots.of(revision).config)


def test_names_and_reasons_stay_text_and_the_mirror_is_rebuilt_alike(office):
    reason = "修改\ncommit refs/heads/other\n\nRevision: 99"
    actor = replace(office.editor.actor, name="mei <a@b>\ncommitter x")
    office.release(actions.put_parts({("roles", "new"): {}}, actor=actor, reason=reason), office.approver)
    syncing.sync()
    assert program.git("log", "-1", "--format=%an|%B").startswith(f"mei _a@b__committer x|{reason}")
    assert "Approved-By: ada" in program.git("tag", "--points-at", "main", "--format=%(contents)")
    program.git("fsck", "--strict")
    refs = program.git("for-each-ref")
    shutil.rmtree(program.folder())
    syncing.sync()
    assert program.git("for-each-ref") == refs


def test_an_outage_is_visible_and_caught_up_by_another_worker(office, settings, tmp_path, client):
    settings.REMIT_GIT_REMOTE = str(remote := tmp_path / "remote.git")
    assert syncing.sync().error
    client.force_login(office.auditor, "django.contrib.auth.backends.ModelBackend")
    assert "Git is behind" in client.get("/admin/").text
    git("init", "--bare", remote)
    for worker, edit in enumerate((office.widen, office.narrow)):
        settings.REMIT_GIT_FOLDER = tmp_path / f"worker{worker}.git"
        revision = edit()
        assert syncing.sync().error == ""
        assert int(git("-C", remote, "rev-list", "--count", "main")) == revision.number
    assert "Git is behind" not in client.get("/admin/").text


def test_a_cut_shows_even_with_the_mirror_gone(office):
    syncing.sync()
    connection.check_constraints()
    drop_triggers()
    Entry.objects.filter(number__gt=3).delete()
    Head.objects.update(number=3, seal=Entry.objects.first().seal)
    shutil.rmtree(program.folder())
    assert [(fault.entry, fault.kind) for fault in integrity.check().faults] == [(4, "cut_off")]


def test_an_emptied_log_is_not_taken_for_a_new_one(office):
    connection.check_constraints()
    drop_triggers()
    Entry.objects.all().delete()
    Head.objects.all().delete()
    assert [(fault.entry, fault.kind) for fault in integrity.check().faults] == [(1, "cut_off")]


def test_the_remote_shows_a_cut_that_the_database_hides(office, settings, tmp_path):
    git("init", "--bare", remote := tmp_path / "remote.git")
    settings.REMIT_GIT_REMOTE = str(remote)
    syncing.sync()
    assert integrity.check().faults == []
    connection.check_constraints()
    drop_triggers()
    Entry.objects.filter(number__gt=3).delete()
    Head.objects.update(number=3, seal=Entry.objects.first().seal)
    Checkpoint.objects.all().delete()
    assert "cut off" in syncing.sync().error
    shutil.rmtree(program.folder())
    assert [(fault.entry, fault.kind) for fault in integrity.check().faults] == [(4, "cut_off")]


def test_a_small_change_to_a_large_file_stores_little(office):
    def size():
        program.git("gc", "--quiet")
        return sum(pack.stat().st_size for pack in program.folder().rglob("*.pack"))

    parts = {("controllers", f"c{n}"): {"allowed_business_systems": ["crm"], "owner": str(n**9)} for n in range(1000)}
    actions.put_parts(parts, actor=office.editor.actor, reason="Many")
    syncing.sync()
    before = size()
    for number in range(10):
        office.edit("controllers", f"c{number}", owner="someone")
    syncing.sync()
    assert (size() - before) / 10 < 1000 < before / 10
