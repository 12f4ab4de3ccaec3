"""Settings, by subject. Each that an operator may change is an environment variable named REMIT_*."""

from remit_site.settings.accounts import *
from remit_site.settings.admin import *
from remit_site.settings.changes import *
from remit_site.settings.evals import *
from remit_site.settings.knowledge import *
from remit_site.settings.language import *
from remit_site.settings.logs import *
from remit_site.settings.registry import *
from remit_site.settings.security import *
from remit_site.settings.sessions import *
from remit_site.settings.storage import *
from remit_site.settings.web import *
from remit_site.settings.workers import *
