"""The Help menu's windows: the manual, the keys, the turning points and this installation."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase, QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from ...engine.episode import TURNING_POINT_MEANINGS, TURNING_POINT_NAMES
from ...engine.installation import describe_installation, report_text
from ...resources import MANUAL
from .. import tasks
from ..look.theme import TURNING_POINT_COLORS, colors
from ..session import Session
from ..widgets import STRETCH, Button, Grow, Panel, column, label, row
from ..wording import sentence

_MARGIN = 18
_FIRST_PAGE = "index.md"
_STYLE = """
a {{ color: {look.accent_text}; }}
p, li {{ line-height: 125%; }}
h2, h3 {{ margin-top: 24px; }}
pre {{ background: {look.window}; white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin: 6px 0; }}
th {{ color: {look.muted}; text-align: left; }}
th, td {{ padding: 4px 16px 4px 0; border-bottom: 1px solid {look.line}; }}
"""


class HelpWindow(QDialog):
    """A window that stays open beside the work."""

    def __init__(self, parent: QWidget, title: str, size_in_lines: tuple[int, int]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        width, height = (max(16, self.fontMetrics().height()) * lines for lines in size_in_lines)
        self.resize(min(width, parent.width()), min(height, parent.height()))


class Page(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.document().setDocumentMargin(_MARGIN)
        self.document().setDefaultStyleSheet(_STYLE.format(look=colors()))

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Give a picture of the manual, shrunk to the page: Qt's own shrinking is ragged."""
        picture, density = QImage(str(MANUAL / QUrl(name).path())), self.devicePixelRatioF()
        width = min(picture.width(), self.viewport().width() - 3 * _MARGIN)
        smoothly = Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(round(width * density), smoothly)
        picture.setDevicePixelRatio(density)
        return picture

    def framed(self) -> Panel:
        panel = Panel()
        panel.setLayout(column(self, margin=2))
        return panel


class Manual(HelpWindow):
    """The pages of docs/, which are installed with Storycut."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Storycut’s Manual", (66, 46))
        self._paths = _pages()
        self.contents, self.page = QListWidget(), Page("Page of the manual")
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(16 * self.fontMetrics().height())
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.setWordWrap(True)
        self.contents.addItems([_title(path) for path in self._paths])
        self.setLayout(row(self.contents, Grow(self.page.framed()), margin=10))
        self.contents.currentRowChanged.connect(self._show_page)
        self.page.anchorClicked.connect(self.follow)
        self.show()  # first, so that pictures are fitted to the page's real width
        self.contents.setCurrentRow(0)

    def follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif (path := MANUAL / link.path()) in self._paths:
            self.contents.setCurrentRow(self._paths.index(path))
        self.page.scrollToAnchor(link.fragment())

    def _show_page(self, number: int) -> None:
        from markdown_it import MarkdownIt
        from mdit_py_plugins.anchors import anchors_plugin

        markdown = MarkdownIt().enable("table").use(anchors_plugin, max_level=4)
        page = markdown.render(self._paths[number].read_text("utf-8"))
        # Qt would give a picture a quarter more than its height, as it does a line of text.
        self.page.setHtml(page.replace("<p><img", '<p style="line-height: 100%"><img'))


def _pages() -> list[Path]:
    """Give the index, the pages in the order that it links to them, and then any others."""
    linked = re.findall(r"\]\(([\w-]+\.md)", (MANUAL / _FIRST_PAGE).read_text("utf-8"))
    in_order = [MANUAL / name for name in (_FIRST_PAGE, *linked)]
    return list(dict.fromkeys([*in_order, *sorted(MANUAL.glob("*.md"))]))


def _title(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].lstrip("# ")


class Keys(HelpWindow):
    """Every key, read from the menus so that the list cannot go out of date."""

    def __init__(self, parent: QWidget, bar: QMenuBar) -> None:
        super().__init__(parent, "Keys", (32, 44))
        self.page = Page("Keys")
        menus = (action.menu() for action in bar.actions())
        rows = "".join(_key_rows(menu) for menu in menus if isinstance(menu, QMenu))
        self.page.setHtml(f'<table width="100%">{rows}</table>')
        self.setLayout(row(self.page.framed(), margin=10))


def _key_rows(menu: QMenu) -> str:
    rows = "".join(
        f"<tr><td>{html.escape(name)}</td><td><b>{html.escape(keys)}</b></td></tr>"
        for name, keys in _keys(menu)
    )
    name = menu.menuAction().iconText()
    return rows and f'<tr><th colspan="2" style="padding-top: 16px">{name}</th></tr>{rows}'


def _keys(menu: QMenu) -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        name, _, written = action.iconText().partition("\t")
        if isinstance(inner := action.menu(), QMenu):
            yield from ((f"{name} {each}", keys) for each, keys in _keys(inner))
        elif keys := written or action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield re.sub(r"^(Undo|Redo) .*", r"\1", name.rstrip("…")), keys


class TurningPoints(HelpWindow):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Turning Points", (38, 19))
        self.page = Page("Turning points")
        points = zip(TURNING_POINT_COLORS, TURNING_POINT_NAMES, TURNING_POINT_MEANINGS, strict=True)
        rows = "".join(
            f'<tr><td style="color: {color}">●</td><td><nobr><b>{number} {name}</b></nobr></td>'
            f"<td>{meaning}</td></tr>"
            for number, (color, name, meaning) in enumerate(points, 1)
        )
        self.page.setHtml(
            "<p>Most stories turn five times. Storycut looks for these moments, and prefers the "
            f"scenes that lead to them.</p><table>{rows}</table>"
            "<p>On the story strip, a curve shows where each is likely to be, and a flag marks "
            "the likeliest scene. Drag a flag if it is in the wrong place.</p>"
        )
        self.setLayout(row(self.page.framed(), margin=10))


class Installation(HelpWindow):
    """What `storycut doctor` prints."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "This Installation", (50, 40))
        self.text = QPlainTextEdit(readOnly=True, placeholderText="Looking at this computer…")
        self.text.setAccessibleName("Description of this installation")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = Button("Copy", self._copy, primary=True)
        hint = label("Add this to a bug report.", "muted")
        buttons = row(hint, STRETCH, Button("Close", self.reject), self.copy)
        self.setLayout(column(self.text, buttons, margin=12))
        job = session.models.start(
            *(tasks.call, describe_installation),
            done=lambda report: self.text.setPlainText(report_text(report)),
            failed=lambda error: self.text.setPlainText(sentence(error)),
        )
        self.finished.connect(lambda: job.cancel())

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
