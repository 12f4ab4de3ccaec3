"""The pages for documents, uploads and trying a request."""
