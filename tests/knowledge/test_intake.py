import json
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from apps.audit.actor import REMIT, Actor
from apps.audit.models import Entry
from apps.knowledge import actions, indexing, tasks, upkeep
from apps.knowledge.files import Source
from apps.knowledge.models import Batch, Chunk, Document, Embedding, KnowledgeVersion
from apps.knowledge.signals import knowledge_changed
from remit.errors import Forbidden, Refused, Unavailable
from remit.knowledge.models.remembering import RememberingModels

pytestmark = pytest.mark.model
WHY = {"actor": REMIT, "reason": "Out of date"}


def outcomes(batch):
    return dict(batch.uploads.values_list("name", "status"))


def lines(**texts):
    return "\n".join(json.dumps({"id": name, "text": text}) for name, text in texts.items())


def test_a_batch_is_one_audited_version_and_a_bad_file_does_not_stop_it(add, found, django_capture_on_commit_callbacks):
    heard = []

    def listen(version, **_):
        heard.append(found("kb", "refunds"))

    knowledge_changed.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        batch = add(
            "kb", {"bad.pdf": "x", "a.md": "Refunds\0 take a week.", "b.exe": "x"}, actor=Actor("mei", {"editor"})
        )
    assert outcomes(batch) == {"bad.pdf": "failed", "a.md": "indexed", "b.exe": "failed"}
    assert (batch.version.actor, batch.version.summary) == ("mei", "Documents in kb: 1 added (a.md)")
    assert Entry.objects.values_list("action", "actor", "reason").get() == ("knowledge.changed", "mei", "For a test")
    assert heard == [["a.md"]]


def test_only_changed_text_is_embedded_again_and_no_change_makes_no_version(add, found):
    add("kb", {"a.md": "# One\nRefunds take a week.\n# Two\nRooms are booked ahead."})
    again = add("kb", {"a.md": "# One\nRefunds take a week.\n# Two\nRooms are booked ahead."})
    assert (outcomes(again), again.version, Embedding.objects.count()) == ({"a.md": "unchanged"}, None, 2)
    changed = add("kb", {"a.md": "# One\nRefunds take a week.\n# Two\nParking is free."})
    assert (changed.version.replaced, changed.version.passages, Embedding.objects.count()) == (1, 2, 3)
    assert found("kb", "parking") == ["a.md", "a.md"]


def test_a_folder_names_its_files_by_path_and_two_of_one_name_are_told_apart(db, tmp_path):
    for name in ("a/rules.md", "b/rules.md", "b/logo.png", ".git/notes.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert list(outcomes(actions.add_documents("kb", [tmp_path], **WHY))) == ["a/rules.md", "b/rules.md"]
    clash = actions.add_documents("kb", [tmp_path / "a", tmp_path / "b"], **WHY)
    assert "already has a document" in clash.uploads.last().error
    with pytest.raises(Refused, match="no file or folder"):
        actions.add_documents("kb", [tmp_path / "a", tmp_path / "missing"], **WHY)


def test_a_document_that_is_deleted_while_it_is_indexed_never_appears(add, found):
    add("kb", {"old.jsonl": lines(line="Refunds took a month.")})

    def delete_midway(upload):
        if upload.name == "z.md" and not upload.passages:
            actions.remove_documents("kb", ["a.md"], **WHY)
            upload.passages = 1
        elif upload.name == "a.md" and Document.objects.live().exists():
            actions.remove_documents("kb", ["line"], **WHY)

    files = {"a.md": "Refunds take a week.", "b.jsonl": lines(line="Refunds take a day."), "z.md": "Refunds are rare."}
    assert outcomes(add("kb", files, progress=delete_midway))["a.md"] == "cancelled"
    assert found("kb", "refunds") == ["z.md"]


def test_a_line_is_removed_by_its_id_and_all_lines_by_their_file(add):
    add("kb", {"rules.jsonl": lines(a="One", b="Two", c="Three"), "other.md": "Four"})
    assert [actions.remove_documents("kb", [name], **WHY).removed for name in ("a", "rules.jsonl")] == [1, 2]
    with pytest.raises(Refused, match='no document called "a"'):
        actions.remove_documents("kb", ["other.md", "a"], **WHY)
    assert Document.objects.live().get().name == "other.md"


def test_a_slow_batch_does_not_override_a_later_one_and_runs_only_once(add):
    slow = add("kb", {"a.md": "Old text.", "b.md": "Other text."}, wait=False)
    add("kb", {"a.md": "New text."})
    for _ in range(2):
        tasks.index_batch(slow.pk)
    live = Chunk.objects.filter(document__in=Document.objects.live())
    assert sorted(live.values_list("text", flat=True)) == ["New text.", "Other text."]
    assert KnowledgeVersion.objects.count() == 2


def test_a_wrong_encoding_is_corrected_from_the_original_without_reviving_deleted_lines(add, found):
    data = '{"id": "a", "text": "Счёт оплачен"}\n{"id": "b", "text": "Счёт отменён"}'.encode("cp1251")
    misread = Source("a.jsonl", ContentFile(data), "cp1252")
    upload = actions.add_files("kb", [misread], wait=True, **WHY).uploads.get()
    actions.remove_documents("kb", ["b"], **WHY)
    actions.read_again(upload, encoding="cp1251", metadata={}, wait=True, **WHY)
    assert found("kb", "Счёт") == ["a"]
    assert Document.objects.live().get().chunks.get().text == "Счёт оплачен"


def test_an_outage_fails_a_waiting_caller_and_only_delays_a_worker(add, found, monkeypatch):
    def down(*_):
        raise Unavailable("The model service does not answer")

    with monkeypatch.context() as patch:
        patch.setattr(RememberingModels, "embed_passages", down)
        with pytest.raises(Unavailable):
            add("kb", {"a.md": "Refunds take a week."})
        queued = add("kb", {"b.md": "Refunds take a day."}, wait=False)
        tasks.index_batch(queued.pk)
    assert "does not answer" in Batch.objects.get(status="queued").delay
    assert upkeep.dropped_batches() == [queued.pk]
    tasks.index_batch(queued.pk)
    assert found("kb", "refunds") == ["b.md"]


def test_the_batch_of_a_dead_worker_is_tried_again_but_not_for_ever(add, monkeypatch):
    batch = add("kb", {"a.md": "Refunds take a week."}, wait=False)
    monkeypatch.setattr(indexing.Indexing, "_publish", lambda self: None)  # as if killed just before the end
    retried = []
    for _ in range(3):
        tasks.index_batch(batch.pk)
        assert (upkeep.dropped_batches(), Document.objects.staged().count()) == ([], 1)
        Batch.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
        retried += upkeep.dropped_batches()
    assert (retried, outcomes(batch), Document.objects.count()) == ([batch.pk] * 2, {"a.md": "failed"}, 0)


def test_retired_text_and_originals_are_purged_in_time_and_live_ones_kept(add, found):
    gone, kept = add("kb", {"a.md": "Refunds take a week.", "b.md": "Refunds take a day."}).uploads.all()
    assert len(found("kb", "refunds")) == 2
    actions.remove_documents("kb", ["a.md"], **WHY)
    tasks.purge()
    assert Chunk.objects.count() == 2
    for model in (KnowledgeVersion, Batch):
        model.objects.update(created_at=timezone.now() - upkeep.KEPT - timedelta(days=1))
    tasks.purge()
    assert (Chunk.objects.count(), Embedding.objects.count(), found("kb", "refunds")) == (1, 1, ["b.md"])
    assert [default_storage.exists(upload.file.name) for upload in (gone, kept)] == [False, True]


def test_an_editor_changes_only_the_collections_of_their_own_systems(three_systems, add):
    editor = Actor("mei", frozenset(["editor"]), systems=frozenset(["crm", "oa"]))
    assert [add(key, {"a.md": "Text"}, actor=editor).version.added for key in ("kb_crm", "kb_oa")] == [1, 1]
    for actor, collection in ((editor, "kb_erp"), (editor, "unknown"), (Actor("ann", {"auditor"}), "kb_crm")):
        with pytest.raises(Forbidden):
            add(collection, {"a.md": "Text"}, actor=actor)
        with pytest.raises(Forbidden):
            actions.remove_documents(collection, ["a.md"], actor=actor, reason="No")
