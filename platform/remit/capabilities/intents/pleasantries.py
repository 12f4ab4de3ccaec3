"""Thanks, greetings and farewells, in Chinese and English: messages that ask for nothing."""

import re

from remit.capabilities.words import words

# Matched against words and single Chinese characters, with a space between each.
_COURTESIES = (
    r"thanks?|thankful|thx|ty|cheers|grateful|appreciated?|hello|hi|hey|greetings|(?:good)?bye|see (?:you|ya)|"
    r"good (?:morning|afternoon|evening|night|day|job)|how (?:are|have) you|how s it going|take care|ok(?:ay)?|"
    r"alright|great|perfect|cool|nice|awesome|excellent|got it|understood|noted|sorry|never ?mind|that(?: s| is) all|"
    r"[多感] 谢|谢|感 激|辛 苦|[你您] 好|嗨|哈 喽|在 吗|(?:早 上|上 午|下 午|晚 上) 好|[早晚] 安|再 见|拜 拜|"
    r"好 [的吧呀啊]|^好$|[嗯恩哦]|收 到|(?:知 道|明 白|清 楚|懂) 了|了 解|不 错|棒|完 美|抱 歉|没 事"
)
# These ask for nothing while they stand beside a courtesy.
_PADDING = (
    r"(?<=for )(?:your|the) (?:info(?:rmation)?|time)|(?<=you )today|(?:your|the) help|"
    r"a|the|i|m|am|you|your|me|my|it|that|this|s|is|was|be|been|so|very|really|much|many|lot|"
    r"now|later|soon|there|oh|yes|no|well|good|doing|have|day|help(?:ing|ed|ful)|assistance|answer(?:ing)?|"
    r"for|to|and|all|again|everything|friend|talk(?:ing)?|"
    r"非 常|十 分|帮 [助忙]|解 答|回 答|耐 心|暂 时|其 [他它]|没 (?:有 )?(?:(?:其 [他它]|别 的) )?问 题|"
    r"问 题 问 完|没 有 [了啦]|[我你您的了啦啊呀哈哇呢好真是太很也都就那这么行]"
)
_COURTESY = re.compile(rf"\b(?:{_COURTESIES})\b")
_IDLE = re.compile(rf"\b(?:{_COURTESIES}|{_PADDING})\b")


def is_pleasantry(text: str) -> bool:
    """One word of substance makes it a request: "thanks, and the refund policy?"."""
    spaced = " ".join(words(text))
    return not spaced or bool(_COURTESY.search(spaced) and not _IDLE.sub("", spaced).strip())
