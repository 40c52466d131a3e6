"""The words of mails and pushes, which are written away from the pages and their catalogues."""

_PHRASES = {
    "title": ("Jianbao · {}", "剪报 · {}"),
    "and": (", ", "、"),
    "for_you": ("For you", "推荐"),
    "others": ("{} and {} more", "{}等另 {} 个栏目"),
    "more": ("{} more on Jianbao", "另有 {} 篇，见剪报"),
    "undated": ("Undated", "日期不详"),
    "nothing": ("Nothing new", "没有新报道"),
    "nothing_text": ("There is nothing new in: {}.", "以下栏目没有新报道：{}。"),
    "test": ("Test", "测试"),
    "test_text": ("This channel works. Your news will arrive here.", "渠道可用，新闻将送到这里。"),
    "manage": ("Change what you get", "调整推送"),
    "leave": ("Unsubscribe", "退订"),
    "confirm": ("Confirm this address", "确认这个邮箱"),
    "confirm_text": (
        "A reader of Jianbao asked for news to be mailed to this address. If that was you, open"
        " this link within {} days:\n\n{}\n\nIf not, do nothing: no news will be sent.\n",
        "一位剪报读者想把新闻发到这个邮箱。如果是你本人，请在 {} 天内打开这个链接：\n\n{}\n\n"
        "如果不是，无需理会，我们不会发送新闻。\n",
    ),
}


def say(language: str, phrase: str, *values: object) -> str:
    return _PHRASES[phrase][language == "zh"].format(*values)
