"""What every settings module reads from."""

import environ

from remit_site.home import data_folder

env = environ.FileAwareEnv()
HOME = data_folder()
