"""What each role is shown. Pure.

In a group, everything shared comes first and the speaker's persona last, so that each prompt extends the one
before it and providers can cache the common part.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from yishi.core.words import say_in
from yishi.councils.groups import main_claim, side
from yishi.councils.script import Job, Script, Seat
from yishi.models.calls import Prompt
from yishi.runs.turn import Turn

_OUR_TAGS = re.compile(r"<(?=/?(?:turn|brief|asked|reference|topic|claim)\b)", re.IGNORECASE)


def block(tag: str, text: str, attributes: str = "") -> str:
    """Nobody's text can close its own block and pose as another speaker."""
    return f"<{tag}{attributes}>\n{_OUR_TAGS.sub('&lt;', text)}\n</{tag}>"


def spoken(turn: Turn) -> str:
    return block("turn", turn.text, f' role="{turn.role}"')


def transcript(turns: Iterable[Turn], briefs: Mapping[int, str]) -> list[str]:
    """Turns with what they answered: each run's brief, and each task."""
    blocks, run, task = [], None, None
    for turn in turns:
        if turn.run_id != run and briefs.get(turn.run_id):
            blocks.append(block("brief", briefs[turn.run_id]))
        if turn.task and turn.task != task:
            blocks.append(block("asked", turn.task))
        blocks.append(spoken(turn))
        run, task = turn.run_id, turn.task
    return blocks


class Prompter:
    """Writes the prompts of one job, from what its step may see and nothing else."""

    def __init__(self, script: Script, job: Job, seen: Sequence[str]) -> None:
        self._script, self._job = script, job
        self._shared = [*seen, *references(script, job.references)]

    def ask(self, seat: Seat) -> Prompt:
        system = f"{self._you_are(seat)}\n\n{self._say('conduct')}"
        return _prompt(seat, system, [*self._shared, self._job.task or self._say("carry-on")])

    def group_turn(self, index: int, round_: int, turns: Sequence[Turn], sent_back: str | None = None) -> Prompt:
        job, seat = self._job, self._job.seats[index]
        own = [self._you_are(seat), self._say("round", round=round_, rounds=job.rounds)]
        if seat.stance:
            own.append(self._say("stance", stance=seat.stance))
        if job.mode == "consult":
            own.append(self._say("consult"))
        else:
            if not seat.stance:
                own.append(self._say(f"side-{side(index, len(job.seats))}"))
            opponent = next((turn for turn in reversed(turns) if turn.text and turn.role != seat.name), None)
            if opponent:
                own.append(self._say("rebut", role=opponent.role, claim=block("claim", main_claim(opponent.text))))
            own.append(self._say("debate"))
        if sent_back:
            own.append(self._say("sent-back-repeat" if sent_back == "repeat" else "sent-back-empty"))
        return self._in_group(seat, turns, own)

    def closing(self, turns: Sequence[Turn]) -> Prompt:
        return self._in_group(self._script.lead, turns, [self._you_are(self._script.lead), self._say("closing")])

    def _in_group(self, seat: Seat, turns: Sequence[Turn], own: list[str]) -> Prompt:
        topic = [block("topic", self._job.task)] if self._job.task else []
        return _prompt(seat, self._say("conduct"), [*self._shared, *topic, *map(spoken, turns), "\n".join(own)])

    def _you_are(self, seat: Seat) -> str:
        return self._say("you-are", name=seat.name, persona=seat.persona)

    def _say(self, name: str, /, **args: object) -> str:
        return say_in(self._script.language, f"prompt.{name}", **args)


def references(script: Script, keys: Iterable[str]) -> list[str]:
    return [f"<reference>\n{key}\n{script.references[key]}\n</reference>" for key in keys]


def routing(script: Script) -> Prompt:
    roles = "\n".join(f"- {seat.name}: {seat.description}" for seat in script.routes)
    names = {"type": "string", "enum": [seat.name for seat in script.routes]}
    schema = {"type": "object", "properties": {"role": names}, "required": ["role"], "additionalProperties": False}
    system = say_in(script.language, "prompt.route", roles=roles, lead=script.lead.name)
    return Prompt(system, block("brief", script.brief), temperature=0, schema=schema)


def _prompt(seat: Seat, system: str, parts: Iterable[str]) -> Prompt:
    return Prompt(system, "\n\n".join(parts), seat.model, seat.temp, seat.top_p, seat.max_tokens)
