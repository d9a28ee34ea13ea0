"""Which of two attempts by one student counts."""

from msgspec.structs import replace

from autograder.store.records import Handed, Lms


def counting(previous: Handed, new: Handed) -> Handed:
    """The later by time, else by the download's order, else the one that was filed last."""
    if previous.content_id == new.content_id:
        # Handing the same work in again does not make it late, though Canvas renames the file.
        winner, loser = replace(new, order=max(previous.order, new.order)), previous
        winner.filed, winner.saved = previous.filed, max(previous.saved, new.saved)
        winner.fetched = max(previous.fetched, new.fetched)
        if not new.time or _is_before(previous, new) or new.time in previous.earlier_times:
            winner.time, winner.time_is_bound = previous.time, previous.time_is_bound
        if new.marked_late is None or previous.marked_late is False:
            winner.marked_late = previous.marked_late
    elif _is_superseded(new, previous):
        winner, loser = previous, new
    else:
        winner, loser = replace(new, order=new.order or previous.order), previous
    origins = {origin.account: origin for origin in (*winner.origins, *loser.origins)}
    origins |= {origin.account: origin for origin in new.origins if origin.name}
    earlier = {*winner.earlier, *loser.earlier, loser.attempt_id} - {winner.attempt_id}
    lost_time = None if loser.time_is_bound else loser.time
    times = [*winner.earlier_times, *loser.earlier_times, *filter(None, [lost_time])]
    return replace(
        winner,
        origins=list(origins.values()),
        earlier=sorted(earlier),
        stated=previous.stated or new.stated,
        earlier_times=[time for time in dict.fromkeys(times) if time != winner.time],
    )


def has_gone_back(handed: Handed) -> bool:
    """To an earlier submission, on the word of a file's date. A copy of an old export does that."""
    others = (replace(handed, time=time) for time in handed.earlier_times)
    is_chosen = handed.lms is Lms.GRADESCOPE and bool(handed.earlier)
    return is_chosen and any(_is_before(handed, other) for other in others)


def _is_superseded(new: Handed, previous: Handed) -> bool:
    # Gradescope exports the submission that the student has chosen, which may be an earlier one.
    if new.lms is previous.lms is Lms.GRADESCOPE and new.saved != previous.saved:
        is_known = new.attempt_id in previous.earlier or _is_before(new, previous)
        return is_known and new.saved < previous.saved
    return _is_before(new, previous) or (not _is_before(previous, new) and _is_old(new, previous))


def _is_old(new: Handed, previous: Handed) -> bool:
    if new.order and previous.order and new.order != previous.order:
        return new.order < previous.order
    # An LMS goes on showing an upload that a mailed file has replaced.
    is_repeated = new.time in previous.earlier_times or bool(new.lms and not previous.lms)
    # Otherwise a newer download means that the student has gone back to it.
    return new.attempt_id in previous.earlier and (is_repeated or new.saved < previous.saved)


def _is_before(one: Handed, other: Handed) -> bool:
    if not one.time or not other.time or bool(one.time.tzinfo) != bool(other.time.tzinfo):
        return False
    return one.time < other.time
