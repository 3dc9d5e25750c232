"""The upload form, and the preview's questions as a form."""

from collections.abc import Mapping

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from ..domain import limits
from ..domain.refusals import Cause, Refusal
from ..spreadsheets.columns import Role
from ..spreadsheets.delimited import ENCODINGS
from ..spreadsheets.importer import prepare
from ..spreadsheets.reading import Problem, Question, Reading, Topic
from .import_wording import ANSWERS, ENCODING_NAMES, QUESTIONS, ROLES
from .wording import explain, located

PROBLEMS_SHOWN = 50
QUESTIONS_SHOWN = 20


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV, TSV or .xlsx, up to 10 MB."),
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput,
    )
    cells = forms.CharField(
        label=_("Or paste cells"),
        help_text=_("Copy them from your spreadsheet, with the header row."),
        required=False,
        strip=False,
        widget=forms.Textarea,
    )

    name: str
    content: bytes
    is_workbook: bool

    def clean(self) -> None:
        file, cells = self.cleaned_data.get("file"), self.cleaned_data.get("cells", "")
        if bool(file) == bool(cells.strip()):
            raise ValidationError({"file": _("Choose a file or paste cells, one or the other.")})
        self.name, content = (file.name, file.read()) if file else ("", cells.encode())
        if len(content) > limits.UPLOAD_BYTES:
            raise ValidationError({"file": upload_too_large()})
        try:
            self.content, self.is_workbook = prepare(content)
        except Refusal as refusal:
            raise ValidationError({"file": explain(refusal)}) from refusal


def upload_too_large() -> str:
    return explain(Refusal(Cause.UPLOAD_TOO_LARGE, limit=limits.UPLOAD_BYTES // limits.MEGABYTE))


class SourceForm(forms.Form):
    """Encoding or sheet. Sent apart from the other answers, which a change of either makes stale."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(initial={"encoding": reading.encoding})
        if reading.encoding:
            choices = [
                (name, ENCODING_NAMES.get(name, name))
                for name in dict.fromkeys([*ENCODINGS, reading.encoding])
            ]
            self.fields["encoding"] = forms.ChoiceField(label=_("Text encoding"), choices=choices)
        elif len(reading.sheets) > 1:
            sheets = [
                ("", _("Choose…")),
                *((str(sheet), title) for sheet, title in enumerate(reading.sheets)),
            ]
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), choices=sheets)
            self.initial["sheet"] = "" if reading.sheet is None else str(reading.sheet)


class AnswersForm(forms.Form):
    """Only shown: the reading has checked the answers. An open question appears as its field's error."""

    def __init__(self, reading: Reading, held_rows: str, answers: Mapping[str, str]) -> None:
        super().__init__(answers)
        self.questions = []
        open_keys = [key for key, question in reading.questions.items() if not question.answer]
        for key, question in reading.questions.items():
            if question.topic is not Topic.SHEET and (question.answer or key in open_keys[:QUESTIONS_SHOWN]):
                self.fields[key] = forms.ChoiceField(
                    label=word_question(question),
                    choices=[(answer, text or ANSWERS[answer]) for answer, text in question.choices.items()],
                    widget=forms.RadioSelect,
                    error_messages=dict.fromkeys(
                        ["required", "invalid_choice"], _("This needs your answer.")
                    ),
                )
                self.questions.append(self[key])
        if held_rows:
            self.fields["held"] = forms.ChoiceField(
                label=_("Rows that the ledger already holds"),
                choices=[("", _("Import them too, as further releases")), ("skip", _("Leave them out"))],
                required=False,
                widget=forms.RadioSelect,
            )
            self.questions.append(self["held"])
        self.columns = []
        for column, (name, sample, role) in enumerate(
            zip(reading.names, reading.samples, reading.roles, strict=True)
        ):
            self.fields[f"column-{column}"] = forms.ChoiceField(
                label=name,
                help_text=sample,
                choices=[
                    ("", _("Automatic: %s") % ROLES[role]),
                    *((role.value, ROLES[role]) for role in Role),
                ],
                required=False,
            )
            self.columns.append(self[f"column-{column}"])
        self.sources = [(key, answers[key]) for key in ("encoding", "sheet") if key in answers]


def word_question(question: Question) -> str:
    details = {
        name: ROLES[value] if isinstance(value, Role) else value for name, value in question.details.items()
    }
    return str(QUESTIONS[question.topic]) % details


def summarise_problems(reading: Reading) -> list[tuple[str, str]]:
    """For the error summary: the problems, then the open questions with the ids of their fields."""
    errors = [("", _word_problem(problem)) for problem in reading.problems[:PROBLEMS_SHOWN]]
    open_questions = [(key, question) for key, question in reading.questions.items() if not question.answer]
    errors += [(f"id_{key}", word_question(question)) for key, question in open_questions[:QUESTIONS_SHOWN]]
    if more := len(reading.problems) + len(open_questions) - len(errors):
        errors.append(("", _("Further problems and questions: %s. They appear as these are settled.") % more))
    return errors


def _word_problem(problem: Problem) -> str:
    if not problem.row:
        return explain(problem.refusal)
    place = _("Row %(number)s, column “%(column)s”") if problem.column else _("Row %(number)s")
    return located(place % {"number": problem.row, "column": problem.column}, explain(problem.refusal))
