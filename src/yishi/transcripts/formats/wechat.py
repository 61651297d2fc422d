"""WeChat, as two community tools export it: WeChatMsg's CSV and WeFlow's JSON."""

import html
import re
from collections.abc import Iterator

from yishi.transcripts.document import Document
from yishi.transcripts.entries import Entry, Log
from yishi.transcripts.grid import has_header, number, records
from yishi.transcripts.quotes import quoted

_COLUMNS = {
    name: [name]
    for name in ("type", "issender", "createtime", "strcontent", "strtime", "remark", "nickname", "sender", "talkerid")
}
_REQUIRED = {"strcontent", "type"}
_GROUP_SENDER = re.compile(r"([A-Za-z][\w-]{4,40}):\r?\n")


def fits(document: Document) -> bool:
    if document.is_json:
        return any("createTime" in row for node in document.nodes for row in node.nodes("messages")[:1])
    return has_header(document, _COLUMNS, _REQUIRED)


def read(document: Document) -> Log:
    return Log("chat", list(_weflow(document) if document.is_json else _wechatmsg(document)))


def _weflow(document: Document) -> Iterator[Entry]:
    for node in document.nodes:
        chat = node.node("session").text("displayName", "remark", "nickname", "wxid")
        for row in node.nodes("messages"):
            entry = Entry(row.line, stamp=row.text("createTime", "formattedTime"), chat=chat)
            kind, text = row.text("type"), row.text("content")
            if "系统" not in kind:
                entry.sender = row.text("senderDisplayName", "senderUsername")
                entry.account = row.text("senderUsername")
            if kind in ("", "文本消息", "引用消息", "语音消息"):
                cited = row.text("quotedContent")
                entry.text = _reply(text) if text.startswith(("<?xml", "<msg")) else text
                if cited and "[引用" not in entry.text:
                    entry.text += "\n" + quoted(cited)
            elif not text.startswith("<"):  # a shared link, file or chat history
                entry.text = quoted(text) if "聊天记录" in kind or "链接" in kind else ""
            yield entry


def _wechatmsg(document: Document) -> Iterator[Entry]:
    for line, row in records(document, _COLUMNS, _REQUIRED):
        text, epoch = row["strcontent"], row["createtime"]
        account = row["sender"]
        # Old exports name nobody, except in the first line of a group message.
        if not account and (prefix := _GROUP_SENDER.match(text)):
            account, text = prefix[1], text[prefix.end() :]
        sender = row["remark"] or row["nickname"] or account
        sender = sender or ("我" if row["issender"] == "1" else f"对方{row['talkerid']}")
        # A spreadsheet may have rounded the epoch.
        stamp = epoch if epoch.isdigit() else row["strtime"] or epoch
        kind = number(row["type"])
        words = text if kind == "1" else _reply(text) if kind == "49" else ""
        yield Entry(line, sender, words, stamp, account=account)


def _reply(markup: str) -> str:
    """An answer that quotes another message is XML: its title is the answer."""
    own, found, cited = markup.partition("<refermsg>")
    return f"{_element(own, 'title')}\n{quoted(_element(cited, 'content'))}" if found else ""


def _element(markup: str, tag: str) -> str:
    inside = markup.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
    return html.unescape(inside.removeprefix("<![CDATA[").removesuffix("]]>"))
