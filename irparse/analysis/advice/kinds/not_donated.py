"""A large argument could be updated in place."""

import json
from collections import Counter
from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.flow import Origin, Value
from irparse.analysis.advice.subject import LARGE, Subject
from irparse.analysis.cost.groups import Share
from irparse.analysis.cost.units import size
from irparse.analysis.signatures import signature_of
from irparse.knowledge.meanings import CONTRACTIONS
from irparse.knowledge.signatures import Parameter, entry_function, spelt
from irparse.measures.memory import live_bytes
from irparse.text import plural

_OF_THE_PEAK = 0.1
_NAMED = 3


def applies(subject: Subject) -> bool:
    """It needs some of the peak."""
    return subject.peak_bytes > 0


def find(subject: Subject) -> Iterator[Finding]:
    """An equal type is no evidence: a gradient has the type of weights that are still needed. An update is."""
    least = max(LARGE, _OF_THE_PEAK * subject.peak_bytes)
    if sum(buffer.bytes for buffer in subject.memory.footprint.donatable) < least:
        return
    updated = _updated(subject)
    saved = sum(parameter.type.bytes or 0 for parameter, _ in updated)
    if saved < least:
        return
    largest, update = max(updated, key=lambda pair: pair[0].type.bytes or 0)
    # The leaves of a tree, such as `params['w']`, are donated together.
    by_name: Counter[str] = Counter()
    for parameter, _ in updated:
        by_name[(parameter.name or "").partition("[")[0].partition(".")[0]] += parameter.type.bytes or 0
    names = [name for name, _ in by_name.most_common(_NAMED) if name]
    what = f"{largest.name or 'An argument'} ({spelt(largest.type)}) is"
    if len(updated) > 1:
        what = f"{plural(len(updated), 'array')}{' of ' + ', '.join(names) if names else ''} are"
    lowered = _fall_of_peak(subject, [parameter.type.bytes or 0 for parameter, _ in updated])
    seconds = subject.seconds(_first_copies(subject, {parameter.type_text for parameter, _ in updated}))
    yield subject.finding(
        "not_donated.named" if names else "not_donated",
        f"{what} updated into new memory, so {size(saved)} is held twice.",
        max(subject.worth_of_memory(max(lowered, saved // 2)), subject.share(seconds)),
        update.site,
        module=subject.memory.module,
        seconds_saved=seconds,
        bytes_saved=lowered,
        names=json.dumps(names),
    )


def _fall_of_peak(subject: Subject, sizes: list[int]) -> int:
    """The peak may come before the results are written, and then falls by less than their size."""
    reused = Counter(sizes)
    starts: Counter[tuple[int, int]] = Counter()
    kept = []
    for buffer in sorted(subject.memory.footprint.buffers, key=lambda buffer: -buffer.start):
        if buffer.kind == "output" and reused[buffer.bytes]:
            reused[buffer.bytes] -= 1
        elif buffer.kind == "temporary" and starts[buffer.bytes, buffer.end + 1]:
            # It is an earlier state of a result, which takes its place.
            starts[buffer.bytes, buffer.end + 1] -= 1
        else:
            kept.append(buffer)
            continue
        starts[buffer.bytes, buffer.start] += 1
    return subject.needed_bytes - max(live_bytes(kept), default=0)


def _first_copies(subject: Subject, types: set[str]) -> list[Share]:
    """Return the copies of whole arguments that are made so that a part can be updated."""
    flow = subject.flow(subject.module)
    return [
        share
        for share in subject.kernels
        if share.runs == 1 and spelt(share.site.type) in types and subject.cost.category(share.site) == "copy"
        if any(flow.origin(value).argument is not None for value in flow.operands(share.site))
    ]


def _updated(subject: Subject) -> list[tuple[Parameter, Origin]]:
    """Return the arguments that are not donated and reach a result of their type element by element."""
    module = subject.memory.module
    entry, signature, flow = entry_function(module.program), signature_of(module.program), subject.flow(module)
    if entry is None or signature is None:
        return []

    def same_size(origin: Origin) -> list[Value]:
        site = origin.site
        if site is None or module.facts.meaning(site).category in (*CONTRACTIONS, "call"):
            return []
        return [
            value for value in flow.operands(site, origin.value.calls) if flow.type_of(value).size == origin.type.size
        ]

    waiting = dict(enumerate(signature.parameters))
    found = []
    for result in flow.results(entry):
        type = spelt(flow.type_of(result))
        for origin in flow.upstream(result, same_size):
            position = -1 if origin.argument is None else origin.argument
            if position in waiting and waiting[position].type_text == type:
                found.append((waiting.pop(position), flow.origin(result)))
                break
    return [(parameter, update) for parameter, update in found if not parameter.donated]
