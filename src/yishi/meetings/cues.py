"""What meetings say that chats do not. Each entry: Chinese alternatives, then English ones."""

import re

from yishi.reading.cues import cue

WORK_EN = (
    "add|analy[sz]e|arrange|ask|audit|book|build|call|chase|check|circulate|clean|collect|compile|complete|confirm"
    "|contact|coordinate|create|deliver|deploy|design|distribute|document|draft|draw|e-?mail|estimate|file|finali[sz]e"
    "|find|finish|fix|follow|gather|get|handle|hire|implement|investigate|invite|lead|look into|merge|migrate|move"
    "|notify|order|organi[sz]e|own|prepare|publish|pull|put together|reach out|release|remove|renew|research|review"
    "|revise|rewrite|roll|run|schedule|send|set up|share|ship|sort|submit|take|talk to|test|update|upgrade|upload"
    "|verify|work on|write"
)
WORK_ZH = (
    "负责|牵头|跟进|完成|整理|准备|提交|输出|联系|对接|确认|安排|更新|修|补|写|改|发|出|做|查|测|约|订|盯|排|把|给|交|提供|统计"
    "|梳理|调研|评估|组织|通知|处理|协调|推进|落实|采购|部署|上线|申请|起草|核对|收集|搞定|优化|制定|汇总|搭"
    "|沟通|找|催|填|跟|和"
)
WORK = cue(WORK_ZH, WORK_EN)

DECIDED = cue(
    "(?:那?就(?:这么|这样)?|已经?)(?:定了|定下来了?|说定了)|就(?:这么|这样)(?:定|办)|^定了|(?<![还没未来再你的做])(?:最终|会议|一致)?决定了?(?![权性因于])"
    "|敲定了?|拍板了?|一致(?:同意|通过)|(?:评审|表决|投票)通过|达成(?:一致|共识)|结论(?:就?是|为)|(?<![不没未待])(?:确定|就定)(?=[在为用采下])"
    "|(?:我们|咱们?|那|^|(?<=，))就(?=采用|[用按选](?![了过]))",
    "we(?:'ve| have)?(?: all| now| just)? (?:decided|agreed|settled)(?: to| that| on)?"
    "|(?:it was|it's|it is|that's|the (?:team|group|committee|board)(?: has)?) (?:decided|agreed|settled|resolved)"
    "(?: to| that| then)?|(?:the|our) (?:final )?decision is(?: to| that)?|^(?:decided|agreed)(?= ?[,:-])|was approved",
)
CHOSEN = cue(
    "不再(?:讨论|比价|考虑)",
    "(?:let's|we(?:'ll| will|'re| are)(?: gonna| going to)?)"
    " (?:go(?:ing)? (?:with|for)|stick with"
    "|(?:use|keep|adopt|drop|switch to|launch|postpone|cancel)(?! going| it| that))",
)
ENDORSED = re.compile(
    r"(?:(?:好的?|行|可以|那|ok(?:ay)?|yes|good|great|fine)\W*)*"
    r"(?:我?同意|批准了?|通过|就按[你这他她]\w{0,4}|agreed|approved|let's do (?:it|that))\W*",
    re.IGNORECASE,
)
PROPOSED = cue(
    "建议|提议|申请|要不|不如|我觉得|我们可以|是不是|能不能|可以考虑",
    "(?:i )?(?:propose|suggest|recommend)(?: that)?(?: we)?|(?:i think )?we (?:should|could)|(?:should|shall|can) we"
    "|how about(?: we)?|let's|consider",
)
PROMISED = cue(
    "我(?:这边|们组|们这边)?(?:会后|回去|下来|回头)?(?:来负责|负责|来|会(?![议后上])|去)|我(?:这边)?(?:会后|回去|下来)|交给我",
    "i(?:'ll| will|'m going to|'m gonna| am going to| can(?= take| do| own| handle| put together| write))"
    "|leave (?:it|that) (?:with|to) me",
)
ASKED = cue("请你?|麻烦你?|能不能|能否|你", "(?:can|could|would|will) you(?: please)?|please|i need you to")
WHO_WILL = cue(
    "有?谁(?:能|可以)?(?:来负责|负责|来|去)?|(?:需要|得)有人",
    "who(?:'s| is| can| will| wants| could)?(?: going)?(?: to)?|can (?:some|any)(?:one|body)|we need (?:someone )?to",
)

# Why it may be no outcome.
UNSURE = cue(
    "如果|假如|要是|万一|的话|也许|可能|或许|要不|是不是|会不会|能不能|考虑|建议|我觉得|还没|尚未|再说|再定|再决定|之后决定|上次|上周|昨天|本来|原来|以前",
    "if|unless|maybe|might|perhaps|probably|whether|suppose|i guess|i wonder|not sure|last (?:time|week|meeting)"
    "|haven't|hasn't|not yet|(?:once|when|until|before) we",
)
DOUBTED = cue("不确定|不好说|拿不准", "not sure|not convinced")
AWAY = cue("请假|休假|出差|不在", "i'?m (?:out|off|away|on leave|travel+ing)|out of (?:the )?office|vacation|holiday")
DECLINED = cue(
    "做不了|来不及|不行|没时间|没空|接不了|排不开|不归我|不会|不负责|不用|不必",
    "can't|cannot|won't|will not|no time|not me|no need|afraid not|^no(?! problem| worries)",
)
TAKEN_BACK = cue(
    "算了|当我没说|收回刚才|先不[做弄搞用]了", "scratch that|never mind|forget (?:it|that)|on second thoughts?"
)
# Done in the room, there and then.
HOUSEKEEPING = cue(
    "我(?:先|再)?来?(?:先|简单|给大家|跟大家)*(?:说|讲|介绍|补充|汇报|总结|回答|解释|问|同步|主持|分享|演示|记|开个头)|(?:共享|投)一?下?屏|散会|先到这"
    "|你(?:先|来|接着)+(?:说|讲|介绍|汇报)|[说讲](?:一下|说|讲|两句)",
    "(?:my|your) screen|(?:take|walk|talk|run) (?:you|us) through|go (?:first|next)|hear me|be right back"
    "|next slide|take (?:the )?(?:notes|minutes|a break|questions)|give us an update|get (?:us )?started|move on"
    "|talk to you|(?:un)?mute|get (?:back )?to (?:that|it)",
)
# A refusal, a delay, or things left as they are.
NOTHING_TO_DO = cue(
    "^.{0,12}?(?:暂时?不|先不|暂缓|搁置|不予|不同意|不通过|未通过|不再|不[做用上改换需]|无需|否决|驳回|维持|保持(?:现状|不变)|继续保留|没有?意见|欢迎|已有|已经?完成)"
    "|(?:下次|后续|后期|以后|择期).{0,8}再.{0,4}(?:议|讨论|说|看)|不[做搞改换上]了",
    r"^(?:\S+ ){0,4}?(?:not|no|won't|don't|rejected|declined|against)|no (?:further )?(?:action|change)s?"
    "|as (?:it )?is|unchanged|deferred|tabled|status quo",
)
AIM = cue(
    "(?:今天|这次|本次)[^，。]{0,8}(?:主要|讨论|目的|目标|议题|要定|过一下|聊|对一下|评审)|会议的?(?:目的|目标)",
    "(?:purpose|goal|aim|point|objective) (?:of|for) (?:this|the|today's|our) (?:meeting|call)"
    "|(?:goal|aim) (?:for )?today|we(?:'re| are) here to|today,? (?:we|i want|is about)|agenda (?:for )?(?:today|is)"
    "|this is (?:our|the) .{3,40} meeting|we (?:need|have|want) to .{3,60} today",
)
