"""Makes controllers from what a system publishes about itself: an OpenAPI document, or an MCP server."""
