"""The registry's forms. The one for a part is generated from the configuration's schema."""
