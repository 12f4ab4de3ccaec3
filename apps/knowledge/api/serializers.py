from typing import Any

from rest_framework import serializers

from apps.knowledge.models import Batch, Document, KnowledgeVersion, Upload
from apps.knowledge.search import MAX_K, MAX_QUERY


class SearchSerializer(serializers.Serializer[Any]):
    system = serializers.CharField(max_length=100)
    query = serializers.CharField(max_length=MAX_QUERY)
    k = serializers.IntegerField(min_value=1, max_value=MAX_K, default=5)
    sub_domain = serializers.CharField(default="", allow_blank=True)
    doc_type = serializers.CharField(default="", allow_blank=True)
    updated_after = serializers.DateField(default=None, allow_null=True)
    updated_before = serializers.DateField(default=None, allow_null=True)


class PassageSerializer(serializers.Serializer[Any]):
    collection = serializers.CharField()
    document = serializers.CharField()
    place = serializers.CharField()
    text = serializers.CharField()
    score = serializers.FloatField()
    keyword_score = serializers.FloatField(allow_null=True)
    vector_score = serializers.FloatField(allow_null=True)
    rerank_score = serializers.FloatField(allow_null=True)


class PassagesSerializer(serializers.Serializer[Any]):
    passages = PassageSerializer(many=True)


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()


class ReadingSerializer(ReasonSerializer):
    encoding = serializers.CharField(default="", allow_blank=True, max_length=40, help_text="Empty: detect it.")
    sub_domain = serializers.CharField(required=False, allow_blank=True)
    doc_type = serializers.CharField(required=False, allow_blank=True)
    updated = serializers.DateField(required=False)


class FilesSerializer(ReadingSerializer):
    collection = serializers.CharField()
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class DocumentSerializer(serializers.ModelSerializer[Document]):
    file = serializers.CharField(source="upload.name")
    encoding = serializers.CharField(source="upload.encoding")
    version = serializers.IntegerField(source="added_in")

    class Meta:
        model = Document
        fields = [
            *("id", "collection", "name", "title", "passages", "sub_domain", "doc_type", "updated"),
            *("file", "encoding", "version"),
        ]


class UploadSerializer(serializers.ModelSerializer[Upload]):
    class Meta:
        model = Upload
        fields = ["name", "status", "error", "encoding", "passages", "passages_done"]


class BatchSerializer(serializers.ModelSerializer[Batch]):
    version = serializers.IntegerField(source="version.number", allow_null=True)
    files = UploadSerializer(source="uploads", many=True)

    class Meta:
        model = Batch
        fields = ["id", "collection", "status", "delay", "actor", "reason", "created_at", "version", "files"]


class KnowledgeVersionSerializer(serializers.ModelSerializer[KnowledgeVersion]):
    class Meta:
        model = KnowledgeVersion
        fields = ["number", "collection", "actor", "reason", "created_at", "added", "replaced", "removed", "names"]
