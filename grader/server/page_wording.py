"""A message from classroom/ names the command or option that resolves it. On a page, it names the page instead."""

import re

# By the first words of a command. The first match applies.
_PAGES_BY_COMMAND = {
    "the Status page": ("status", "requests", "roster link"),
    "the Roster page": ("roster import", "roster list"),
    "the student's page": ("roster", "attempts", "override", "extend", "adjust"),
    "the Term page": ("assign", "deadline", "policy"),
    "the Imports page": ("grade", "imports"),
    "Regrade on the exercise's page": ("regrade",),
    "the Staff page": ("staff",),
}
_PHRASES = {
    " and pass it to --tz, such as America/New_York.": ". The form gives the time zone.",
    "Pass one to --tz, such as Europe/Berlin.": "Enter one with a deadline on the Term page.",
    "Pass --course, or name an exercise.": "Choose one exercise.",
    " For another course, pass --course.": "",
    "`grader grade --include-drafts` grades drafts.": "The Imports page can also grade drafts.",
    "`grader serve` to grade": "the server to grade",
    "with --self-reported": "with “Count self-reported scores”",
    "--template and --column require --format canvas or --format moodle": "A template or a column is only for an LMS",
    "Omit --section, or give --role ta": "Leave the section empty, or choose the role TA",
    "omit --section": "leave the section empty",
}
_OPTION_PATTERN = re.compile(r"(?<![\w-])--(template|column|worksheet|groups|sheet|encoding|format)\b")
_COMMAND_PATTERN = re.compile(r"(?P<verb>\b[Rr]un )?`grader (?P<words>[^`]+)`")


def reword_for_page(message: str) -> str:
    for phrase, replacement in _PHRASES.items():
        message = message.replace(phrase, replacement)
    return _OPTION_PATTERN.sub(r"the \1 field", _COMMAND_PATTERN.sub(_name_page, message))


def _name_page(match: re.Match[str]) -> str:
    for page_name, commands in _PAGES_BY_COMMAND.items():
        if any(f"{match['words']} ".startswith(f"{command} ") for command in commands):
            text = f"use {page_name}" if match["verb"] else page_name
            starts_sentence = match.start() == 0 or match.string.endswith(". ", 0, match.start())
            return text[0].upper() + text[1:] if starts_sentence else text
    return match[0]
