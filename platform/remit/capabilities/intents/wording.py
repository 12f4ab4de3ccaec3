"""What the wording of a description or a request says by itself, in Chinese and English."""

import re

from remit.policy.schema.controllers import ActionGroup

_GUIDANCE = re.compile(
    r"怎么(?!样)|怎样|如何|为什么|为何|规定|规则|流程|政策|制度|标准|手册|步骤|什么意思|区别|谁(?:来|负责)?审批|"
    r"需要(?:什么|哪些|谁)|(?:可以|能|需要|允许).{1,16}[吗么]|多久|"
    r"\b(?:how (?:do|does|can|should|to|is|are|often|far|long)|why|polic(?:y|ies)|procedures?|rules?|manual|"
    r"guidelines?|mean|difference|who (?:may|can|must|approves?|signs)|allowed)\b|"
    r"^\W*(?:(?:can|may|must|should) (?:i|we) (?!get|have|see|please)|does (?!my)|do (?!we|i\b|you|not|the|a\b))",
    re.IGNORECASE,
)
_PAGE = re.compile(
    r"(?:这个?|当前|本|此)(?:页|网页|界面|屏幕)|(?:页面|屏幕)[上里中]|"
    r"\b(?:(?:this|the current) (?:page|screen)|on (?:the |my )?(?:page|screen))\b",
    re.IGNORECASE,
)
_BY_HAND = re.compile(
    r"点击|点一下|单击|按钮|滚动|(?:打开|进入|去).{0,12}页|https?://|"
    r"\b(?:click|button|scroll|press|navigate|(?:open|go to) .{0,30}(?:page|tab|screen))\b",
    re.IGNORECASE,
)
_NEGATED = re.compile(
    r"^\W*(?:请|先|please )?(?:不要|别(?![的人])|不用|勿|don['’]?t\b|do not\b|never\b)", re.IGNORECASE
)
_SEVERAL = re.compile(r"(?<=..)(?:然后|接着|之后再|[，,；;]\s*[再并]|\b(?:then|after that|and also)\b)", re.IGNORECASE)
_ELLIPTICAL = re.compile(
    r"(?:那么?)?(.{1,30}?)的?呢[?？]?|(?:and |what about |how about )+(?:for )?(.{1,40}?)\??", re.IGNORECASE
)
_THIS_RECORD = re.compile(r"这[个张条份]|\bthis\b|\bhere\b", re.IGNORECASE)
_PRONOUN = re.compile(
    r"(?<!其)[它他她]|[这那该][个张条份单笔]|刚才|\b(?:it|its|that|this|his|her|their|same)\b", re.IGNORECASE
)
_TABS = re.compile(r"标签页|窗口|弹窗|\b(?:tabs?|windows?|pop-?ups?)\b", re.IGNORECASE)
_CHANGES = {
    "remove": r"删除|删掉|删了|移除|清空|作废|取消|撤销|撤回|\b(?:delete|remove|erase|cancel|void|revoke)\b",
    "finish": r"关闭|关掉|解决|合并|批准|驳回|\b(?:close|resolve|merge|approve|reject|confirm)\b",
    "edit": r"改成|改为|改到|修改|更改|更新|设为|设置|调整|调到|"
    r"\b(?:change|set|update|edit|rename|adjust|modify|assign)\b",
    "copy": r"导出|下载|\b(?:export|download|print)\b",
    "add": r"新建|创建|添加|新增|提交|备注|发送|\b(?:create|add|submit|send|note|comment|post)\b",
}
_QUESTION = re.compile(
    r"哪|谁|什么|多少|几[个天条件张台位点号]|[吗呢]|是否|有没有|^\W*(?:帮我|请)?(?:查|看|列出|找|搜)|"
    r"^\W*(?:please )?(?:what|which|who|when|where|how|is|are|was|were|has|have|did|does|show|list|find|search)\b",
    re.IGNORECASE,
)


def asks_for_guidance(text: str) -> bool:
    """Whether it asks how things are done, which a manual answers, rather than for one to be done."""
    return bool(_GUIDANCE.search(text))


def is_about_the_page(text: str) -> bool:
    return bool(_PAGE.search(text))


def directs_the_browser(text: str) -> bool:
    return bool(_BY_HAND.search(text))


def forbids(text: str) -> bool:
    return bool(_NEGATED.search(text))


def has_several_parts(text: str) -> bool:
    return bool(_SEVERAL.search(text))


def ellipsis(text: str) -> str | None:
    """The new value in a follow-up such as "what about Birch?"."""
    match = _ELLIPTICAL.fullmatch(text.strip())
    return match[1] or match[2] if match else None


def points_at_something(text: str) -> bool:
    return bool(_THIS_RECORD.search(text))


def refers_back(text: str) -> bool:
    return bool(_PRONOUN.search(text))


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(text))


def changes_named(text: str) -> set[str]:
    """The kinds of change that its verbs name."""
    return {kind for kind, verbs in _CHANGES.items() if re.search(verbs, text, re.IGNORECASE)}


def groups_for(request: str) -> set[ActionGroup]:
    """The groups of browser_core's actions to offer first."""
    if is_about_the_page(request) and is_question(request) and not directs_the_browser(request):
        return {"read", "navigate"}
    return {"read", "navigate", "interact", "tabs"} if _TABS.search(request) else {"read", "navigate", "interact"}
