"""What the network can say of a message. The order is that of its outputs; `training/data/README.md` defines each."""

from yishi.ledger.request import Level
from yishi.reading.meaning import Act

LABELS: dict[str, tuple[Level, Act]] = {
    "chat": (Level.NONE, Act.NONE),
    "yes": (Level.NONE, Act.APPROVES),
    "praises": (Level.NONE, Act.ACCEPTS),
    "starts": (Level.NONE, Act.STARTS),
    "reports": (Level.NONE, Act.REPORTS),
    "blocks": (Level.NONE, Act.BLOCKS),
    "delivers": (Level.NONE, Act.DELIVERS),
    "accepts": (Level.NONE, Act.ACCEPTS),
    "talks": (Level.DISCUSSION, Act.NONE),
    "proposes": (Level.DISCUSSION, Act.PROPOSES),
    "objects": (Level.DISCUSSION, Act.REJECTS),
    "withdraws": (Level.DISCUSSION, Act.WITHDRAWS),
    "returns": (Level.DISCUSSION, Act.REJECTS),
    "promises": (Level.DECISION, Act.PROMISES),
    "assigns": (Level.DECISION, Act.ASSIGNS),
    "decides": (Level.DECISION, Act.DECIDES),
    "requests": (Level.DECISION, Act.REQUESTS),
    "relays": (Level.DECISION, Act.NONE),
    "reschedules": (Level.DECISION, Act.RESCHEDULES),
    "drops": (Level.DECISION, Act.DROPS),
    "approves": (Level.AUTHORIZATION, Act.APPROVES),
}

# What each token is part of: nothing, the work's name, who gets it, its deadline, or what it waits for.
PARTS = ("other", "work", "who", "due", "waits")
