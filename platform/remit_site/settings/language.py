"""How dates and labels are written."""

FORMAT_MODULE_PATH = "remit_site.formats"
FORM_RENDERER = "remit_site.labels.Renderer"
