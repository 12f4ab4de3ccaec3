"""What every settings module reads from."""

import django_stubs_ext
import environ

from remit_site.home import data_folder

django_stubs_ext.monkeypatch()  # lets annotations such as ModelForm[User] run

env = environ.FileAwareEnv()
HOME = data_folder()
