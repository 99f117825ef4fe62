"""The grade book: one row for every student, then one for every other file."""

from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches

from treelab.homework.ids import normalise
from treelab.homework.key import Homework, points_text
from treelab.homework.matching import Submission, choose
from treelab.homework.overrides import Override
from treelab.homework.roster import Roster, Student
from treelab.homework.scoring import Scored, numbers_with, questions, score, total

STATUSES = ("graded", "missing", "unreadable", "duplicate", "check-id")


@dataclass
class Row:
    """A student or a stray file. Only a `graded` row's score is final."""

    id: str
    name: str
    status: str
    student: Student | None = None
    file: Submission | None = None
    marks: list[Scored] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the instructor should look at
    total_set: Override | None = None
    spare: bool = False  # a further file from a student who has a row of their own
    page: str = ""  # the feedback page, within the results

    @property
    def score(self) -> float | None:
        """The points, or None where there is nothing to mark."""
        if self.total_set:
            return self.total_set.points
        return total(self.marks) if self.marks else None

    @property
    def note(self) -> str:
        """Why it needs a look. A question drops out once the instructor has set its points."""
        notes = list(self.notes)
        if self.marks and self.file and (script := self.file.script):
            unsettled = {mark.item.number for mark in self.marks if mark.override is None}
            doubts = {
                "could not read {}": set(numbers_with("unreadable", self.marks)),
                "no cell for {}": unsettled - set(script.answers),
                "different answers to {}; last counted": unsettled & script.repeated,
            }
            notes += [text.format(questions(sorted(n))) for text, n in doubts.items() if n]
        return "; ".join(notes)

    @property
    def late(self) -> bool:
        """Whether the platform says that it came late."""
        sender = self.file and self.file.sender
        return bool(sender and sender.late or self.file and self.student and self.student.late)


def make_rows(homework: Homework, files: list[Submission], roster: Roster) -> list[Row]:
    """Rows in the roster's order, then the strays. Every file is in exactly one."""
    owned = defaultdict(list)
    for file in files:
        owned[file.owner].append(file)
    rows, spares = [], []
    for student in roster.students:
        if not owned[student]:
            rows.append(Row(student.id, student.name, "missing", student))
            continue
        paper, is_safe = choose(owned[student])
        row = _row(homework, paper)
        others = [_row(homework, file) for file in owned[student] if file is not paper]
        _set_aside(others, row, is_safe)
        rows.append(row)
        spares += others
    strays = [_row(homework, file) for file in owned[None]]
    for stray in strays:
        if roster.find(stray.id):  # a look-up of that ID must find only its real owner
            stray.id = ""
    rows += strays + spares
    _suggest_owners(rows, roster)
    return rows


def _suggest_owners(rows: list[Row], roster: Roster) -> None:
    """Point out a file whose name, or nearly right ID, suggests that it is someone else's."""
    missing = {normalise(row.id): row for row in rows if row.status == "missing"}
    is_quick = len(missing) * sum(not row.student for row in rows) < 20_000
    for row in rows:
        if not (file := row.file) or file.assigned_id:
            continue
        named = None if file.sender else roster.named_in(file.label)
        likely = []
        if named and named is not file.owner:
            row.notes.append(f"the file is named for another student, {named.id}")
            likely = [normalise(named.id)]
        elif not file.owner and is_quick:
            likely = get_close_matches(normalise(row.id), missing, n=1, cutoff=0.7)
            row.notes += [f"it may be from {missing[each].id}, who has no paper" for each in likely]
        for each in missing.keys() & likely:
            missing[each].notes.append(f"perhaps {file.label}")


def _row(homework: Homework, file: Submission) -> Row:
    owner, script = file.owner, file.script
    name = owner.name if owner else file.sender.name if file.sender else ""
    row = Row(owner.id if owner else file.typed_id, name, "graded", owner, file)
    if script is None:
        row.status, row.notes = "unreadable", [file.problem]
        return row
    if file.doubt:
        row.status, row.notes = "check-id", [file.doubt]
    # The paper that they saw is the one their typed ID picked, whoever they turn out to be.
    paper_id = file.typed_id or (row.id if file.assigned_id else "")
    if not normalise(paper_id):
        return row
    row.marks = score(homework, script, paper_id)
    unreadable = numbers_with("unreadable", row.marks)
    if unreadable and len(unreadable) + len(numbers_with("blank", row.marks)) == len(row.marks):
        row.status, row.marks = "unreadable", []
        file.problem = "none of its answers can be read; its outputs may have been cleared"
        row.notes.append(file.problem)
        return row
    if not file.answers:
        row.notes.append("every answer is blank; it may not have been saved")
    if normalise(script.shown_id) not in ("", normalise(paper_id)):
        other = points_text(total(score(homework, script, script.shown_id)))
        row.notes.append(
            f"its outputs show the paper of {script.shown_id}, where it scores {other}"
        )
    return row


def _set_aside(others: list[Row], row: Row, is_safe: bool) -> None:
    """Mark a student's further files as such, and tell their own row of any that matters."""
    assert row.file
    account = row.file.account
    if not is_safe:
        own = points_text(row.score) or "nothing"
        row.notes.append(f"there are several papers; this one scores {own}")
        row.status, row.marks = "duplicate", []
    for other in others:
        assert other.file
        if other.file.script:
            other.status = "duplicate"
        is_rival = other.file.answers not in ({}, row.file.answers)
        is_broken = not other.file.script and other.file.label.lower().endswith(".ipynb")
        # Unless one account sent both, a twin may be a friend's copy with the ID left in.
        is_twin = other.file.answers and not (other.file.account and other.file.account == account)
        if (is_rival or is_broken or is_twin) and not row.file.assigned_id:
            scores = f"scores {points_text(other.score)}" if other.marks else "cannot be marked"
            row.notes.append(f"there is also {other.file.label}, which {scores}")
        other.notes.insert(0, f"a further file from {row.id or row.name}; not counted")
        other.id, other.student, other.spare = "", None, True


def apply_points(
    homework: Homework, rows: list[Row], roster: Roster, overrides: list[Override]
) -> list[str]:
    """Set the points that the instructor chose. Returns a warning for each that is in doubt."""
    by_student = {row.student: row for row in rows if row.student}
    by_file = {row.file.label: row for row in rows if row.file}
    warnings = []
    for override in sorted(overrides, key=lambda each: each.id != "*"):  # one student's comes last
        if override.points is None:
            continue
        number = override.question
        most = homework.items[number - 1].points if number else homework.max_score
        if override.points > most:  # a bonus, or a slip
            warnings.append(f"{override.where} gives more than the {points_text(most)} on offer.")
        if override.id == "*":
            targets = [row for row in rows if row.marks]
        elif override.id:
            student = roster.find(override.id)
            targets = [by_student[student]] if student else []
        else:
            targets = [by_file[override.file]] if override.file in by_file else []
        if not targets:
            who = override.id or override.file
            warnings.append(f"{override.where} was not applied: {who!r} is not in this class.")
        elif not (override.id or targets[0].student):
            warnings.append(f"{override.where} reaches no import file. Give the student's id too.")
        for row in targets:
            if number is None:
                row.total_set, row.status = override, "graded"
            elif row.marks:
                mark = row.marks[number - 1]
                row.marks[number - 1] = mark._replace(
                    points=override.points, override=override.reason
                )
            else:
                warnings.append(
                    f"{override.where} was not applied: that paper is {row.status}. "
                    "Leave the question blank to set a total."
                )
    return warnings
