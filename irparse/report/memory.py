"""The data of the Memory view."""

from irparse.analysis.memory import FIGURES, TITLES, Memory
from irparse.analysis.profile.join import kernel_name
from irparse.measures.calling import entry_note
from irparse.measures.roots import entries
from irparse.report.costs import amount, sentence, unknown_notes
from irparse.report.places import place_of
from irparse.report.schema import Buffer, MemoryData
from irparse.report.store import Store
from irparse.run.snapshot import Snapshot
from irparse.text import plural, shorten
from irparse.views.op import Op
from irparse.views.source_labels import source_label


def memory_data(snapshot: Snapshot, memory: Memory, store: Store) -> MemoryData | None:
    """Write what is live along the schedule, or return None if the snapshot does not show a program's buffers."""
    module, footprint = memory.module, memory.footprint
    if not footprint.steps:
        return None
    buffers = [
        Buffer(
            name=row["name"],
            bytes=row["bytes"],
            type=shorten(row["type"], 80),
            kind=row["kind"],
            start=buffer.start,
            end=buffer.end,
            place=place_of(Op(module, *buffer.site.address), store) if buffer.site else None,
            source=source_label(row["source_file"], row["source_line"]),
            scope=row["scope"] or "",
            inferred=row["inferred"],
        )
        for buffer, row in zip(footprint.buffers, memory.table_of(footprint.buffers).records(), strict=True)
        if buffer.start <= buffer.end
    ]
    notes = [] if footprint.known else unknown_notes(module, "peak_bytes")
    if spare := memory.table_of(footprint.donatable).records():
        notes.append(f"{plural(len(spare), 'argument')} could be donated, such as {spare[0]['name']}.")
    if note := entry_note(module.facts, footprint.entry):
        notes.append(sentence(note))
    schedule = (Op(module, *address) if address else None for address in footprint.steps)
    return MemoryData(
        step=snapshot.timeline.snapshots.index(snapshot),
        peakBytes=amount(footprint.peak_bytes),
        setAside=[(TITLES[name], amount(getattr(footprint, name))) for name in FIGURES[1:]],
        otherSpaces=[(space, amount(peak)) for space, peak in footprint.other_spaces.items()],
        estimated=footprint.estimated,
        known=footprint.known,
        peak=footprint.peak_step,
        schedule=[(kernel_name(op.site), place_of(op, store)) if op else None for op in schedule],
        buffers=buffers,
        notes=notes,
        entries=list(entries(module.facts).values()),
    )
