import re
from collections import Counter

import pytest
from django.utils import translation

from remit.language import Reason
from scripts import messages

PLACEHOLDER = re.compile(r"\{[\w.:!]*\}|%\(\w+\)[sd]|%[sd%]|</?\w+")
CHINESE = re.compile(r"[\u4e00-\u9fff]")
SAME_IN_BOTH = {"API", "Git", "Webhook", "Cookies", "%(class_name)s %(instance)s"}


@pytest.fixture(scope="module")
def translated():
    catalogue = messages.read()
    return [
        (message.id[-1] if message.pluralizable else message.id, messages.translation(message))
        for message in catalogue
        if message.id
    ]


def test_every_marked_string_is_in_the_catalogue_and_nothing_else_is():
    marked, listed = ({(each.context, each.id) for each in side} for side in (messages.marked(), messages.read()))
    assert marked == listed, "Run `make messages`."


def test_every_string_is_translated(translated):
    assert {english for english, chinese in translated if not CHINESE.search(chinese)} <= SAME_IN_BOTH
    assert all(chinese for _english, chinese in translated)


def test_a_translation_keeps_its_placeholders_and_tags(translated):
    def placeholders(text):
        return Counter(PLACEHOLDER.findall(text))

    assert [english for english, chinese in translated if placeholders(english) != placeholders(chinese)] == []


def test_the_compiled_catalogue_is_up_to_date():
    assert messages.MO.read_bytes() == messages.compiled(messages.read()), "Run `make messages`."


def test_one_decision_of_the_engine_is_read_in_each_readers_language():
    reason = Reason("{key} allows no role.", key="crm_export")
    assert str(reason) == "crm_export allows no role."
    with translation.override("zh-hans"):
        assert str(reason) == "crm_export 不允许任何角色使用。"


def test_the_admin_themes_own_strings_are_translated():
    with translation.override("zh-hans"):
        assert translation.gettext("Reset filters") == "重置筛选"
