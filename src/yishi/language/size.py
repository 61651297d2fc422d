"""How much a plan may cost, checked before anything runs."""

from dataclasses import replace

from yishi.language.plan import MAX_SHARED_TEXT, MAX_TURNS, QUIET_ROUNDS, Diagnostic, Plan, Span


def too_many_turns(span: Span) -> Diagnostic:
    return Diagnostic("too-large", *span, {"limit": f"{MAX_TURNS:,}"})


def sized(plan: Plan) -> Plan:
    """The finished plan: size problems added, and all problems in the order of the text."""
    if sum(len(unit.task.text) for unit, _ in plan.units()) > MAX_SHARED_TEXT:
        span, limit = plan.steps[0].units[0].span, {"limit": f"{MAX_SHARED_TEXT:,}"}
        return Plan(diagnostics=(Diagnostic("too-large", *span, limit, variant="too-much-text"),))
    found, turns = list(plan.diagnostics), 0
    refused = any(diagnostic.code == "too-large" for diagnostic in found)
    for unit, closes in plan.units():
        if unit.rounds > QUIET_ROUNDS:
            args = {"rounds": unit.rounds, "calls": unit.calls(closes)}
            found.append(Diagnostic("many-rounds", *unit.span, args, severity="warning"))
        turns += unit.turns(closes)
        if turns > MAX_TURNS and not refused:
            refused = True
            found.append(too_many_turns(unit.span))
    return replace(plan, diagnostics=tuple(sorted(found, key=lambda diagnostic: diagnostic.start)))
