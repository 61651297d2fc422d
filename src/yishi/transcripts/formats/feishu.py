"""Feishu and Lark: pages of the im/v1/messages API, their bare items, and im.message.receive_v1 events."""

import re
from collections import defaultdict
from collections.abc import Iterator

from yishi.core.errors import InputError
from yishi.core.words import say
from yishi.transcripts.document import Document
from yishi.transcripts.entries import Entry, Log
from yishi.transcripts.names import distinct
from yishi.transcripts.nodes import Node, parse
from yishi.transcripts.quotes import quoted

_MENTION = re.compile(r"@_user_\d+|@_all")


def fits(document: Document) -> bool:
    return any("message_id" in message and "create_time" in message for message, _ in _messages(document))


def read(document: Document) -> Log:
    found = [(message, sender) for message, sender in _messages(document) if message.text("message_id")]
    # The API gives senders no names; being mentioned somewhere does.
    known = {_account(who): who.text("name") for message, _ in found for who in message.nodes("mentions")}
    known |= {_account(sender): sender.text("name") for _, sender in found if sender.text("name")}
    names = distinct({_account(sender): "" for _, sender in found} | known)
    entries, forwarded, ids = [], defaultdict(list), {message.text("message_id") for message, _ in found}
    for message, sender in found:
        account, text = _account(sender), _text(message, names)
        if upper := message.text("upper_message_id"):
            text = quoted(f"{names[account]}: {text}")
            if upper in ids:
                forwarded[upper].append(text)
                continue
        entry = Entry(message.line, names[account], text, message.text("create_time"), account=account)
        entry.id, entry.chat = message.text("message_id"), message.text("chat_id")
        entry.reply_to = message.text("parent_id", "root_id")
        entry.bot = sender.text("sender_type") in ("app", "bot")
        if message.get("deleted") is True:
            entry.text, entry.recalled = "", True
        if message.text("msg_type", "message_type") == "system":
            entry.sender = ""
        entries.append(entry)
    for entry in entries:
        entry.text = "\n".join([entry.text, *forwarded.pop(entry.id, [])])
    log = Log("chat", entries, lasting_ids=True)
    if unnamed := sorted({e.sender for e in entries if e.sender and not e.bot and not known.get(e.account)}):
        log.warnings.append(say("files.unnamed", source=document.path, count=len(unnamed), example=unnamed[0]))
    if entries and (document.nodes[-1].node("data") or document.nodes[-1]).get("has_more") is True:
        log.warnings.append(say("files.more-pages", source=document.path))
    return log


def _messages(document: Document) -> Iterator[tuple[Node, Node]]:
    for node in document.nodes:
        event = node.node("event") or node
        if message := event.node("message"):
            yield message, event.node("sender")
        else:
            for item in (node.node("data") or node).nodes("items") or [node]:
                yield item, item.node("sender")


def _account(who: Node) -> str:
    return who.text("id") or (who.node("id") or who.node("sender_id")).text("open_id", "user_id", "union_id")


def _text(message: Node, names: dict[str, str]) -> str:
    kind = message.text("msg_type", "message_type")
    written = (message.node("body") or message).text("content")
    try:
        content = next((value for value in parse(written, "") if isinstance(value, Node)), Node())
    except InputError:
        content = Node()
    if not content:
        return written if kind == "text" else ""
    mentions = {who.text("key"): names[_account(who)] for who in message.nodes("mentions")} | {"@_all": "all"}
    text = content.text("text") or _post(content, names) or (content.text("file_name") and f"[{content['file_name']}]")
    return _MENTION.sub(lambda key: f"@{mentions[key[0]]}" if key[0] in mentions else key[0], text)


def _post(content: Node, names: dict[str, str]) -> str:
    if "content" not in content and "elements" not in content:  # under the key of a locale
        content = next((value for value in content.values() if isinstance(value, Node)), content)
    rows = [row for row in content.items_of("content") or content.items_of("elements") if isinstance(row, list)]
    lines = ("".join(_piece(piece, names) for piece in row if isinstance(piece, Node)) for row in rows)
    return "\n".join([content.text("title"), *lines]).strip()


def _piece(piece: Node, names: dict[str, str]) -> str:
    if piece.text("tag") == "at":
        who = piece.text("user_id")
        return f"{who} " if _MENTION.fullmatch(who) else f"@{names.get(who) or piece.text('user_name', 'user_id')} "
    if piece.text("tag") == "code_block":
        return f"\n```\n{piece.text('text')}\n```\n"
    return piece.text("text", "href")
