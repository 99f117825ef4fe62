"""Decide whose each file is, and which of a student's files is their paper.

Whatever cannot be decided from the evidence is left, with the reason, for the instructor.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from treelab.homework.answers import Script, read_script, salvage_id
from treelab.homework.ids import normalise
from treelab.homework.roster import Roster, Student
from treelab.homework.uploads import Sender, Upload, sender


@dataclass(eq=False)
class Submission:
    """One file. It has a `script`, or else a `problem`."""

    label: str
    sender: Sender | None
    script: Script | None = None
    problem: str = ""
    typed_id: str = ""
    assigned_id: str = ""  # by an override
    owner: Student | None = field(default=None, repr=False)
    doubt: str = ""  # why the ID needs checking

    @property
    def account(self) -> tuple[str, str] | None:
        """The sender, without what varies between their uploads."""
        return self.sender and (self.sender.platform, self.sender.number)

    @property
    def answers(self) -> dict[int, str]:
        """The answers that are not blank."""
        given = self.script.answers if self.script else {}
        return {number: answer.text for number, answer in given.items() if answer.text}


def read_submissions(uploads: Iterable[Upload], build: str) -> list[Submission]:
    """Read each file, keeping only its answers, under a label that no other file has."""
    files: dict[str, Submission] = {}
    copies: dict[str, int] = defaultdict(int)
    for upload in uploads:
        label = upload.label
        while label in files:
            copies[upload.label] += 1
            label = f"{upload.label} ({copies[upload.label] + 1})"
        file = files[label] = Submission(label, sender(upload.label), problem=upload.problem)
        if not file.problem:
            try:
                file.script = read_script(upload.content, build)
                file.typed_id = file.script.student_id
            except ValueError as error:
                file.problem, file.typed_id = str(error), salvage_id(upload.content)
    # A whole class's files named like "hw_2026_10_jane.ipynb" only look as if Canvas named them.
    from_canvas = [f for f in files.values() if f.sender and f.sender.platform == "canvas"]
    if len({f.account for f in from_canvas}) == 1 and len({f.typed_id for f in from_canvas}) > 2:
        for file in from_canvas:
            file.sender = None
    return list(files.values())


def implied_roster(files: list[Submission]) -> Roster:
    """The class as far as the files show it, for when there is no roster."""
    papers = [f for f in files if f.typed_id and f.sender and f.sender.platform == "canvas"]
    agree = sum(normalise(f.typed_id) == f.sender.number for f in papers if f.sender)
    uses_canvas_ids = 0 < agree >= len(papers) / 2
    by_account: dict[tuple[str, str] | None, Student] = {}
    for file in sorted(files, key=lambda f: (not f.assigned_id, not f.script, not f.typed_id)):
        if file.sender and file.account not in by_account:
            platform, number, name = file.sender[:3]
            own = number if uses_canvas_ids and platform == "canvas" else file.typed_id
            by_account[file.account] = Student(
                file.assigned_id or own, name, {}, {platform: number}
            )
    students = list(by_account.values())
    known = {"", *(normalise(student.id) for student in students)}
    for file in files:
        given = file.assigned_id or file.typed_id
        if not file.sender and normalise(given) not in known:
            known.add(normalise(given))
            students.append(Student(given))
    students.sort(key=lambda student: (normalise(student.id), student.name))
    return Roster(students, checks_ids=uses_canvas_ids)


def identify(files: list[Submission], roster: Roster) -> None:
    """Give each file its `owner` where that is known, and its `doubt` where there is one."""
    accounts, ids = defaultdict(set), defaultdict(set)
    for file in files:
        if file.sender and file.script and file.typed_id and not file.assigned_id:
            accounts[normalise(file.typed_id)].add(file.account)
            ids[file.account].add(normalise(file.typed_id))
    for file in files:
        if file.assigned_id:
            file.owner = roster.find(file.assigned_id)
            continue
        typed, senders = roster.find(file.typed_id), roster.senders(file.sender)
        if roster.checks_ids and typed in senders:  # two witnesses agree
            file.owner = typed
            continue
        file.owner, file.doubt = _weigh(file, typed, senders, roster)
        if file.sender and not file.doubt:
            if len(accounts[normalise(file.typed_id)]) > 1:
                file.doubt = f"someone else also typed the ID {file.typed_id}"
            elif len(ids[file.account]) > 1:
                file.doubt = "the same person sent papers with different IDs"


def _weigh(
    file: Submission, typed: Student | None, senders: list[Student], roster: Roster
) -> tuple[Student | None, str]:
    """The owner and the doubt, when the platform does not confirm the typed ID."""
    only = senders[0] if len(senders) == 1 else None
    if not file.typed_id:
        return only or roster.named_in(file.label), "no student ID was typed"
    if typed in senders:
        return typed, ""
    if only and not typed and not roster.checks_ids:
        return only, ""
    if senders:
        who = " or ".join(f"{student.name} ({student.id})" for student in senders[:3])
        return only, f"the ID typed is {file.typed_id}, but the file was sent by {who}"
    if file.sender and file.sender.platform in roster.platforms:
        return None, f"the ID typed is {file.typed_id}, but the sender is not on the roster"
    if typed:
        return typed, ""
    return roster.named_in(file.label), f"the ID typed, {file.typed_id}, is not on the roster"


def choose(files: list[Submission]) -> tuple[Submission, bool]:
    """The paper among one student's files, and whether the choice is safe."""

    def rank(file: Submission) -> tuple[bool, ...]:
        return bool(file.assigned_id), bool(file.script), bool(file.answers), not file.doubt

    best = max(map(rank, files))
    rivals = [file for file in files if rank(file) == best]
    orders = [file.sender.order if file.sender else 0 for file in rivals]
    in_order = len({file.account for file in rivals}) == 1 and len(set(orders)) == len(orders)
    if in_order:
        rivals.sort(key=lambda file: file.sender.order if file.sender else 0)
    if all(file.answers == rivals[0].answers for file in rivals):
        return rivals[0], True  # the earliest, so that sending it again does not make it late
    return (rivals[-1], True) if in_order else (rivals[0], False)
