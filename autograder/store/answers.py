"""Identifies the work that a mark was given for."""

Key = tuple[str, str]  # a notebook's name and a grade id
ANY_ANSWER = "*"  # for a comment on a cell without points, while the master lacks that cell
OTHER_KIND = "it is now another kind of cell"


def address(key: Key) -> str:
    """Two notebooks may use one grade id."""
    return "/".join(key)


def answer_id(kind: str, answer: str, notebook: str) -> str:
    """What a mark is about, from digests of the student's answer and of their whole notebook."""
    return f"{kind} {answer} {notebook}"


def difference(old: str, new: str) -> str:
    """Why a mark that was given for one answer id does not stand for the other, if it does not."""
    if old in (new, ANY_ANSWER):
        return ""
    if old and new:  # an id is empty when the notebook was not handed in
        (old_kind, *old_digests), (new_kind, *new_digests) = old.split(), new.split()
        if old_kind != new_kind:
            return OTHER_KIND
        # A new master or grader can move an answer's edges, but not change the student's notebook.
        if set(old_digests) & set(new_digests):
            return ""
    return "the answer has changed"
