"""Search for students by id, name, email or section, ignoring case, accents and punctuation."""

from collections.abc import Sequence

from grader.classroom.gradebook.matching import split_words
from grader.classroom.gradebook.students import Student

_MAX_SEARCH_TERMS = 10
# Apostrophes are removed. The letters are those that Unicode does not decompose into a base letter and an accent.
_ASCII_SPELLINGS = str.maketrans(
    dict.fromkeys("'`\N{RIGHT SINGLE QUOTATION MARK}\N{LEFT SINGLE QUOTATION MARK}\N{MODIFIER LETTER APOSTROPHE}", "")
    | {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "þ": "th", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)


def search_students(students: Sequence[Student], query: str) -> list[Student]:
    """Return the `students` who match every word of `query` as a substring. A section's name matches as whole words."""
    phrase = _normalize_text(query)
    if phrase.isspace():
        return [] if query.strip() else list(students)
    sections = {_normalize_text(section) for section in {student.section for student in students}}
    if any(phrase in section for section in sections):
        terms = [phrase]
    else:
        # A one-word section, such as "A", is not split off: it may be a part of a name.
        named_sections = [section for section in sections if len(section.split()) > 1 and section in phrase]
        section = max(named_sections, key=len, default=" ")
        terms = [section, *phrase.replace(section, " ").split()[:_MAX_SEARCH_TERMS]]
    return [student for student in students if _matches_all_terms(student, terms)]


def _matches_all_terms(student: Student, terms: list[str]) -> bool:
    text = _normalize_text(f"{student.display_id} {student.name} {student.email} {student.section}")
    return all(term in text for term in terms)


def _normalize_text(text: str) -> str:
    """Return the words of `text`, each between spaces, so that `in` finds only whole words of another result."""
    return f" {' '.join(split_words(text.casefold().translate(_ASCII_SPELLINGS)))} "
