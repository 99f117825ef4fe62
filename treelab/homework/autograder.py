"""What runs inside Gradescope. It and all that it imports need only Python 3.10.

Students see at once how their file was read. Marks stay hidden until the instructor publishes
them, or else submitting again and again would reveal the answers.
"""

import json
from pathlib import Path
from typing import Any

from treelab.homework.answers import Script, read_script
from treelab.homework.ids import normalise
from treelab.homework.key import Homework, load
from treelab.homework.scoring import Scored, numbers_with, questions, score, total
from treelab.homework.uploads import uploads


def run(root: Path) -> None:
    """Grade `root/submission` with the key in `root/source`, and write the results."""
    homework = load(root / "source")
    results: dict[str, Any] = {"output_format": "text", "test_output_format": "text"}
    try:
        script = _only_script(root / "submission", homework)
        results |= _graded(homework, script, _own_ids(root))
    except ValueError as error:
        # Gradescope has no blank score, so the student is told at once, while it can be put right.
        results |= {"score": 0, "output": f"NOT GRADED. {error} Then submit again."}
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results), encoding="utf-8")


def _only_script(folder: Path, homework: Homework) -> Script:
    scripts, problems = [], []
    for upload in uploads(folder):
        try:
            if upload.problem:
                raise ValueError(upload.problem)
            scripts.append(read_script(upload.content, homework.build))
        except ValueError as error:
            problems.append(f"{upload.label}: {error}. ")
    answered = [s for s in scripts if any(answer.text for answer in s.answers.values())]
    if not scripts:
        raise ValueError("".join(problems[:5]) + "Choose this homework's .ipynb file.")
    if not answered:
        raise ValueError("Every answer is blank. Save the notebook.")
    if any(script != answered[0] for script in answered):
        raise ValueError("There is more than one answered notebook. Choose one.")
    return answered[0]


def _own_ids(root: Path) -> set[str]:
    """The IDs of whoever is signed in, or none if they are not known."""
    metadata = root / "submission_metadata.json"
    users = json.loads(metadata.read_bytes())["users"] if metadata.exists() else []
    by_email = json.loads((root / "source" / "ids.json").read_bytes())["by_email"]
    ids = [user.get("sid") or "" for user in users]
    ids += [each for user in users for each in by_email.get(normalise(user.get("email")), [])]
    return set(map(normalise, ids)) - {""}


def _graded(homework: Homework, script: Script, own_ids: set[str]) -> dict[str, Any]:
    if not script.student_id:
        raise ValueError("No student ID was typed. Type yours at the top, run every cell and save.")
    marks = score(homework, script, script.student_id)
    if own_ids and normalise(script.student_id) not in own_ids:
        message = (
            f"NOT GRADED. The ID in your notebook, {script.student_id}, is not the one on record "
            "for you. Correct it and answer the questions it then shows, or ask your instructor."
        )
        aside = f"On the paper of the ID typed, the score is {total(marks)}."
        hidden = {"name": "check-id", "output": aside, "visibility": "hidden"}
        return {"score": 0, "output": message, "tests": [hidden]}
    lines = [f"Received the paper of student ID {script.student_id}."]
    if blank := numbers_with("blank", marks):
        lines.append(f"Blank: {questions(blank)}.")
    lines += [
        f"Unreadable: question {mark.item.number}. {mark.feedback}"
        for mark in marks
        if mark.verdict == "unreadable"
    ]
    lines.append("Marks appear when your instructor publishes them.")
    return {"score": total(marks), "output": "\n".join(lines), "tests": list(map(_test, marks))}


def _test(mark: Scored) -> dict[str, Any]:
    named = f" (Mistake: {mark.mistake}.)" if mark.mistake else ""
    return {
        "name": f"Question {mark.item.number}",
        "number": str(mark.item.number),
        "score": mark.points,
        "max_score": mark.item.points,
        "output": f"Your answer: {mark.given}\n{mark.feedback}{named}",
        "visibility": "after_published",
    }


if __name__ == "__main__":
    run(Path.cwd())
