"""The session loop, the browser and the language models. The only importer of browser_use."""

import os

# browser-use reads these on import, and by default sends task text and URLs to its makers.
os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    BROWSER_USE_VERSION_CHECK="false",
    BROWSER_USE_CLOUD_SYNC="false",
    BROWSER_USE_SETUP_LOGGING="false",
    PYTHON_DOTENV_DISABLED="1",
)
