"""Quizzes that Moodle or Canvas marks by itself, drawing one variant of each question."""

import math
import re
from fractions import Fraction
from html import escape
from textwrap import indent
from xml.etree.ElementTree import Element, SubElement, tostring

from treelab import pages
from treelab.homework.key import Homework, Item, Variant, points_text
from treelab.questions.marking import Key

UNNAMED = "Not right. Check each step of your working."


def moodle_xml(homework: Homework) -> bytes:
    """A category for each question, holding its variants, with feedback for each named mistake."""
    quiz = Element("quiz")
    for item in homework.items:
        category = f"$course$/{homework.name}/Question {item.number}"
        _text(SubElement(quiz, "question", type="category"), "category", category)
        for version, variant in enumerate(item.variants, 1):
            quiz.append(_moodle_question(item, variant, _name(homework, item, version)))
    return tostring(quiz, encoding="UTF-8", xml_declaration=True)


def _moodle_question(item: Item, variant: Variant, name: str) -> Element:
    key = variant.key
    question = Element("question", type="numerical" if key.form == "number" else "multichoice")
    _text(question, "name", name)
    _text(question, "questiontext", pages.html(_stem(variant)), format="html")
    _text(question, "generalfeedback", pages.html(_solution(variant)), format="html")
    SubElement(question, "defaultgrade").text = points_text(item.points)
    # Moodle uses the first answer that matches, so the right one leads.
    outcomes = {key.answer: (1.0, "Correct.")}
    for mistake in key.mistakes:
        outcomes.setdefault(mistake.answer, (item.partial.get(mistake.name, 0), mistake.advice))
    if key.form == "number":
        shown = {answer: f"{float(_value(key, answer)):.12g}" for answer in outcomes} | {"*": "*"}
    else:
        shown = {option: pages.inline(text) for option, text in _options(variant).items()}
        settings = {"single": "true", "shuffleanswers": "false", "answernumbering": "ABCD"}
        for tag, value in settings.items():
            SubElement(question, tag).text = value
    for option, text in shown.items():
        share, feedback = outcomes.get(option, (0, UNNAMED))
        answer = _text(question, "answer", text, fraction=f"{100 * share:.7g}")
        _text(answer, "feedback", escape(feedback), format="html")
        if key.form == "number":
            SubElement(answer, "tolerance").text = str(key.tolerance)
    return question


def canvas_qti(homework: Homework) -> bytes:
    """A QTI zip with a group for each question, from which Canvas picks one variant."""
    from text2qti.config import Config
    from text2qti.err import Text2qtiError
    from text2qti.qti import QTI
    from text2qti.quiz import Quiz

    lines = [f"Quiz title: {homework.title}"]
    for item in homework.items:
        if item.points != int(item.points):
            raise ValueError(
                f"Question {item.number} is worth {item.points} points, but text2qti takes only "
                "whole points for a group of variants. Change the spec and build again."
            )
        lines += ["GROUP", "pick: 1", f"points per question: {points_text(item.points)}"]
        for version, variant in enumerate(item.variants, 1):
            lines += _qti_question(variant, _name(homework, item, version))
        lines.append("END_GROUP")
    try:
        return QTI(Quiz("\n".join(lines) + "\n", config=Config())).zip_bytes()
    except Text2qtiError as error:
        raise ValueError(f"text2qti refused the quiz: {error}") from None


def _qti_question(variant: Variant, name: str) -> list[str]:
    key = variant.key
    # text2qti refuses two questions with the same text, even if their choices differ.
    lines = [f"Title: {name}", _block("1.", f"{_stem(variant)}\n\n({name})")]
    lines.append(_block("...", _solution(variant)))
    if key.form == "number":
        return [*lines, f"=   {_range(key)}"]
    advice = {mistake.answer: mistake.advice for mistake in reversed(key.mistakes)}
    for option, text in _options(variant).items():
        lines.append(_block("*a)" if option == key.answer else "a)", text))
        if option in advice:
            lines.append(_block("...", re.sub(r"[*_$`\\<&\[]", _entity, advice[option])))
    return lines


def _range(key: Key) -> str:
    """The accepted range, widened to four decimals. text2qti refuses an end at 0."""
    value, tolerance = _value(key, key.answer), Fraction(str(key.tolerance))
    low = math.floor((value - tolerance) * 10**4) or -1
    high = math.ceil((value + tolerance) * 10**4) or 1
    return f"[{low / 10**4:.4f}, {high / 10**4:.4f}]"


def _block(marker: str, markdown: str) -> str:
    """Markdown under one of text2qti's markers. It knows only inline mathematics."""
    inline = re.sub(r"(?s)\$\$(.+?)\$\$", lambda m: f"${' '.join(m[1].split())}$", markdown)
    return marker.ljust(4) + indent(inline.strip(), "    ")[4:]


def _entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _name(homework: Homework, item: Item, version: int) -> str:
    return f"{homework.name}, question {item.number}, version {version}"


def _stem(variant: Variant) -> str:
    """Neither platform reads a fraction."""
    if variant.key.form == "number" and variant.key.tolerance:
        return f"{variant.stem}\n\nAnswer with a decimal, to four places."
    return variant.prompt if variant.key.form == "number" else variant.stem


def _solution(variant: Variant) -> str:
    answer = _options(variant).get(variant.key.answer) or variant.answer
    return f"Answer: {answer}\n\n{variant.solution}"


def _options(variant: Variant) -> dict[str, str]:
    return variant.choices or {label: label for label in variant.key.options}


def _value(key: Key, answer: str) -> Fraction:
    return Fraction(key.read(answer).value or 0)


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
