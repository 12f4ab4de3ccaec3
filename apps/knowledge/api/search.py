from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.access import user_of
from apps.knowledge.api.serializers import PassagesSerializer, SearchSerializer
from apps.knowledge.search import retriever
from apps.payloads import valid
from apps.registry import serving
from remit.errors import Forbidden
from remit.knowledge.engines.index import Filters


class SearchView(APIView):
    @extend_schema(request=SearchSerializer, responses=PassagesSerializer, tags=["knowledge"])
    def post(self, request: Request) -> Response:
        """Searches the collections that a system mounts, if the caller may use that system."""
        asked, user = valid(SearchSerializer, request.data), user_of(request)
        policy = serving.policy_of(serving.revision_for(user))
        if not policy.may_use(asked["system"], user.role_set):
            raise Forbidden(_("None of your roles may use {system}.").format(system=asked["system"]))
        collections = policy.assembly_of(asked["system"], user.role_set).collections
        filters = Filters(*(asked[name] for name in Filters._fields))
        passages = retriever().search(collections, asked["query"], asked["k"], filters)
        return Response(PassagesSerializer({"passages": passages}).data)
