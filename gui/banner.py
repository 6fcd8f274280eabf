"""Messages across the top of the window, which wait for the user without blocking the work."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from .widgets import Button, Grow, Panel, column, label, row

Remedies = Mapping[str, Callable[[], object]]
_LONGEST = 600  # characters
_TOAST_LINES = 29  # its greatest width, in heights of a line
_TOAST_TOP = 4  # lines, which clear the page's top row


class Banner(Panel):
    def __init__(self, text: str, remedies: Remedies, role: str) -> None:
        super().__init__(role)
        self.text = label(text[:_LONGEST], wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(1)  # a long path must not widen the window
        self.buttons = {name: Button(name, remedy) for name, remedy in remedies.items()}
        self.dismiss = Button(picture="close", flat=True)
        self.dismiss.setAccessibleName("Dismiss")
        layout = row(8, Grow(self.text), *self.buttons.values(), self.dismiss, margin=5)
        self.setLayout(layout)


class Banners(QWidget):
    """The stack of banners, which shows at most one message for each topic."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Banner] = {}
        self._backdrop: QWidget = self
        self._layout = column(spacing=4)
        self._layout.setContentsMargins(10, 4, 10, 4)
        self.setLayout(self._layout)
        self.hide()

    def float_over(self, backdrop: QWidget) -> None:
        self._backdrop = backdrop
        backdrop.installEventFilter(self)

    def post(
        self, topic: str, text: str, remedies: Remedies | None = None, role: str = "notice"
    ) -> None:
        """Show a message in place of the topic's last.

        `role` is "news", "notice", "failure" or "toast". A toast answers an edit, so it floats
        over the page and moves nothing.
        """
        self.withdraw(topic)
        self.shown[topic] = banner = Banner(text, remedies or {}, role)
        banner.dismiss.clicked.connect(lambda: self.withdraw(topic))
        if role == "toast":
            banner.setParent(self._backdrop)
            banner.show()
        else:
            self._layout.addWidget(banner)
        self._arrange()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(banner, text))

    def withdraw(self, *topics: str) -> None:
        for topic in topics:
            if banner := self.shown.pop(topic, None):
                banner.hide()
                banner.deleteLater()
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        toasts = [banner for banner in self.shown.values() if banner.parent() is not self]
        self.setVisible(len(self.shown) > len(toasts))
        for toast in toasts:
            room, line = self._backdrop.rect(), self.fontMetrics().height()
            one_line = toast.fontMetrics().horizontalAdvance(toast.text.text()) + 10 * line
            width = min(one_line, _TOAST_LINES * line, room.width() - 2 * line)
            height = toast.heightForWidth(width)
            left, top = (room.width() - width) // 2, _TOAST_TOP * line
            toast.setGeometry(left, top, width, height)
