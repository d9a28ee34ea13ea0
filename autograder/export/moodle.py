"""Moodle's grading worksheet, filled in, and its zip of feedback files."""

import re

from autograder.errors import Refusal
from autograder.export.parcel import Parcel
from autograder.reports.sheets import looks_like_a_formula, sheet
from autograder.roster.worksheet import worksheet_layout


def write_moodle(parcel: Parcel) -> None:
    roster = parcel.roster
    if not roster or not (layout := worksheet_layout(roster.rows)):
        raise Refusal(
            "Moodle takes grades in its own worksheet. Download the assignment's grading "
            "worksheet and give it with --roster, or export with --to csv."
        )
    if layout.maximum is None:
        raise Refusal("In Moodle this assignment is graded on a scale. Export with --to csv.")
    factor = parcel.scale_to(layout.maximum, "the maximum grade in Moodle")
    rows: list[list[object]] = [list(roster.header)]
    prefixes = {}
    for final in parcel.finals:
        if not final.person:
            parcel.left_out.append((final.standing, "Not in the worksheet."))
        elif round(final.score * factor, 4) > layout.maximum:
            parcel.left_out.append((final.standing, "Moodle takes no grade above its maximum."))
        else:
            row: list[object] = list(final.person.row)
            row[layout.grade] = final.score * factor
            rows.append(row)
            # Moodle splits the name at underscores, and looks for the id in second place.
            name = " ".join(re.findall(r"[^\W_]+", final.person.name)) or "Participant"
            prefix = f"{name}_{final.person.download_id}_assignsubmission_file_feedback-"
            prefixes[final.standing.student] = prefix
    parcel.finals = [final for final in parcel.finals if final.standing.student in prefixes]
    # Moodle would import a guarded comment with its guard, but leaves an absent column alone.
    guarded = {
        place
        for row in rows
        for place in range(layout.submitted + 1, len(row))
        if looks_like_a_formula(str(row[place]))
    }
    header, *table = (
        [cell for place, cell in enumerate(row) if place not in guarded] for row in rows
    )
    parcel.write("Grades", "moodle-worksheet.csv", b"\xef\xbb\xbf" + sheet(header, table))
    parcel.pack_feedback("moodle-feedback.zip", prefixes)
