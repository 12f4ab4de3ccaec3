import pytest

from remit.capabilities.intents.pleasantries import is_pleasantry


@pytest.mark.parametrize(
    "text",
    [
        "thanks!",
        "OK, thank you very much for your help",
        "Hi there",
        "Thanks for the info",
        "How are you today?",
        "👍",
        "谢谢",
        "好的，没有问题了，再见",
        "好",
    ],
)
def test_courtesy_alone_is_a_pleasantry(text):
    assert is_pleasantry(text)


@pytest.mark.parametrize(
    "text",
    [
        "thanks, and the refund policy?",
        "hi, help me",
        "history",
        "Hello, the info for today",
        "Hi, my time today",
        "all",
        "你好，报销标准，谢谢",
        "没有收到",
        "好评",
    ],
)
def test_one_word_of_substance_makes_it_a_request(text):
    assert not is_pleasantry(text)
