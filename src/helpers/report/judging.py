"""A notebook widget that asks the questions of a sheet one at a time."""

from html import escape
from pathlib import Path

import pandas as pd

from helpers.core.errors import InputError
from helpers.core.extras import extra
from helpers.events.review.answers import ANSWER, NO, PAIR, UNSURE, YES
from helpers.events.review.sheet import Sheet
from helpers.posts import read_results
from helpers.posts.output import write_whole

widgets = extra("ipywidgets", "workbook")

QUESTIONS = {
    "event": "Are these two posts about the same event: one happening, at one time?",
    "story": "Are these two posts about the same story: one happening, or what led to it or came of it?",
}
_CARD = (
    '<div style="flex: 1 1 18em; min-height: 8em; padding: .8em; border: 1px solid #8C8C8C; border-radius: 6px">'
    '<small>{time:%Y-%m-%d %H:%M} UTC</small><div dir="auto" style="white-space: pre-wrap; overflow-wrap: anywhere;'
    ' line-height: 1.4; font-size: 1.1em">{text}</div></div>'
)


class Judging(widgets.VBox):  # type: ignore[name-defined]
    """Shows a pair and takes an answer. The sheet at `path` is written when the first is given, and after each."""

    def __init__(self, sheet: Sheet, path: Path) -> None:
        if path.suffix.lower() != ".csv":
            raise InputError(f"{path}: a sheet is written as CSV, so its name must end in .csv")
        self.sheet, self.path, self.page = sheet, path, widgets.HTML()
        self.buttons = {name: widgets.Button(description=name.capitalize()) for name in (YES, NO, UNSURE, "back")}
        for name, button in self.buttons.items():
            button.on_click(lambda _, name=name: self._clicked(name))
        super().__init__([widgets.HBox(list(self.buttons.values())), self.page])
        self._show_next(self._saved()[ANSWER], 0)

    def _saved(self) -> pd.DataFrame:
        """The file is read before each answer, so that whatever else was written into it stays."""
        if not self.path.exists():
            return self.sheet.questions.copy()
        saved = read_results(self.path)
        if ANSWER not in saved or list(saved.get(PAIR, [])) != list(self.sheet.questions[PAIR]):
            raise InputError(f"{self.path}: does not hold these questions in their order; name another file")
        return saved.assign(**{ANSWER: saved[ANSWER].astype("str").fillna("")})

    def _clicked(self, name: str) -> None:
        try:
            saved = self._saved()
            if name == "back":
                return self._show(saved[ANSWER], max(self.place - 1, 0))
            if self.place < len(saved):
                saved.loc[self.place, ANSWER] = name
                write_whole(self.path, saved)
                self._show_next(saved[ANSWER], self.place + 1)
        except (InputError, OSError) as error:  # raised from a click, it would reach only Jupyter's log
            self.page.value = f"<p><b>Not saved.</b> {escape(str(error))}</p>{self.page.value}"

    def _show_next(self, answers: pd.Series, start: int) -> None:
        """The first open question from `start` on, or else the end."""
        self._show(answers, next((row for row in range(start, len(answers)) if not answers[row]), len(answers)))

    def _show(self, answers: pd.Series, place: int) -> None:
        self.place, done = place, place == len(answers)
        for name in (YES, NO, UNSURE):
            self.buttons[name].disabled = done
            self.buttons[name].button_style = "primary" if not done and answers[place] == name else ""
        self.buttons["back"].disabled = place == 0
        count = f"{(answers != '').sum()} of {len(answers)} answered, in {escape(self.path.name)}."
        if done:
            self.page.value = f"<p><b>Done.</b> {count}</p>"
            return
        pair = self.sheet.questions.iloc[place]
        cards = "".join(_CARD.format(time=pair[f"time_{side}"], text=escape(pair[f"text_{side}"])) for side in "ab")
        self.page.value = (
            f'<div class="mathjax_ignore"><p><b>{place + 1}. {QUESTIONS[self.sheet.level]}</b></p>'
            f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{cards}</div><p>{count}</p></div>'
        )
