"""What the registry takes from the apps above it."""

REMIT_ENCODER = "apps.knowledge.search.encoder"  # ranks the candidates of POST /api/v1/explain
REMIT_DOCUMENTS = "knowledge.Document"  # counted on the checklist for connecting a system
