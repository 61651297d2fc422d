"""CSV, TSV, xlsx and Markdown tables with a message a row, under Chinese or English headers."""

import re
from itertools import pairwise

from yishi.core.errors import InputError
from yishi.core.words import say
from yishi.transcripts.document import Document
from yishi.transcripts.entries import Entry, Log
from yishi.transcripts.formats import minutes
from yishi.transcripts.grid import has_header, number, records
from yishi.transcripts.names import is_bot
from yishi.transcripts.quotes import quoted
from yishi.transcripts.stamps import CLOCK, OFFSET, are_offsets, seconds

_HEADERS = {
    "sender": "sender sendername from fromname speaker speakername author displayname username user name nickname who "
    "发送人 发送者 发送人姓名 发言人 发言者 说话人 发信人 发件人 發送人 發言人 姓名 昵称 群昵称 用户名 用户 成员",
    "text": "text message messagetext messagecontent content body msg utterance transcript "
    "消息内容 聊天内容 发言内容 内容 消息 正文 文本 发言 聊天记录 內容 訊息 訊息內容",
    "time": "time datetime timestamp sentat senttime sendtime sent createdat createtime created starttime start ts "
    "发送时间 消息时间 发言时间 日期时间 时间 时间戳 创建时间 开始时间 時間 發送時間",
    "date": "date day sentdate 日期 发送日期",
    "id": "messageid msgid id 消息id 消息编号 编号 序号",
    "reply": "replyto replytoid inreplyto parentid 回复id 回复消息id 回复",
    "quote": "quote quoted quotedtext 引用 引用内容 引用消息",
    "forwarded": "forwardedfrom forwardfrom forwarded 转发自 转发来源",
    "chat": "chat chatname channel group groupname room conversation 群聊 群名 群名称 群聊名称 群 群组 会话 频道",
    "account": "senderid userid fromid authorid account email 发送人id 发送者id 用户id 账号 工号 微信号 qq号 邮箱",
    "bot": "bot isbot 机器人 是否机器人",
    "type": "messagetype msgtype type 消息类型 类型",
}
_COLUMNS = {field: headers.split() for field, headers in _HEADERS.items()}
_SPOKEN = {"speaker": ["speaker", "speakername", "说话人"]}
_REQUIRED = {"sender", "text"}
_SYSTEM = {"system", "service", "notice", "系统", "系统消息", "系统通知", "系统提示"}
_MISSING = {"", "null", "none", "nan", "n/a", "na", "#n/a", "-", "\\n"}


def fits(document: Document) -> bool:
    # A table inside minutes lists actions, not messages.
    if document.sheets is None and any(map(minutes.heads_actions, document.head)):
        return False
    # A header that is nearly right earns a message about its columns.
    near = (_REQUIRED, {"sender", "time", "id"}, {"sender", "time", "date"})
    return document.sheets is not None or any(has_header(document, _COLUMNS, fields) for fields in near)


def read(document: Document) -> Log:
    if not has_header(document, _COLUMNS, _REQUIRED):
        raise InputError("files.no-columns", source=document.path)
    rows = list(records(document, _COLUMNS, _REQUIRED))
    if not (entries := [_entry(line, row) for line, row in rows if row["text"]]):
        raise InputError("files.no-messages", source=document.path)
    log = Log("chat", entries)
    stamps = [entry.stamp for entry in entries if entry.stamp]
    is_recording = all(re.fullmatch(OFFSET, stamp) for stamp in stamps) and has_header(document, _SPOKEN, {"speaker"})
    if not stamps or are_offsets(stamps) or is_recording:
        log.kind = "meeting"
        for entry in entries:
            entry.offset, entry.stamp = seconds(entry.stamp) if re.fullmatch(OFFSET, entry.stamp) else None, ""
        if not document.hints.kind:
            log.warnings.append(say("files.taken-as-meeting", source=document.path))
    elif nameless := [line for line, row in rows if row["text"] and not row["sender"] and not _is_system(row)]:
        log.warnings.append(say("files.no-sender-rows", source=document.path, count=len(nameless), line=nameless[0]))
    # Merged cells leave a value in only their first row.
    for earlier, entry in pairwise(entries):
        entry.chat = entry.chat or earlier.chat
    return log


def _is_system(row: dict[str, str]) -> bool:
    return row["type"].lower() in _SYSTEM or row["sender"].lower() in _SYSTEM


def _entry(line: int, row: dict[str, str]) -> Entry:
    row = row | {f: "" for f in _HEADERS.keys() - _REQUIRED if row[f].lower() in _MISSING}
    is_forwarded = row["forwarded"].lower() not in ("", "0", "false", "no", "否")
    text = quoted(row["text"]) if is_forwarded or re.search("(?i)转发|forward|聊天记录", row["type"]) else row["text"]
    stamp = row["time"] or row["date"]
    if row["date"] and re.fullmatch(CLOCK, row["time"]):
        stamp = f"{row['date'].removesuffix('00:00:00').rstrip(' T')} {stamp}"
    return Entry(
        line,
        sender="" if _is_system(row) else row["sender"],
        text=f"{quoted(row['quote'])}\n{text}".lstrip(),
        stamp=stamp,
        account=number(row["account"]),
        id=number(row["id"]),
        reply_to=number(row["reply"]),
        chat=row["chat"],
        bot=row["bot"].lower() in ("1", "1.0", "true", "yes", "y", "是") if row["bot"] else is_bot(row["sender"]),
    )
