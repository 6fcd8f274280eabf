"""Where the window speaks of add-ons: the offer, the card's banner, and news of a download."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from ..base.device import has_gpu_driver
from ..engine.add_ons import card, managing
from ..engine.add_ons.catalogue import AddOn, Package
from .banner import Banners
from .session import Session
from .wording import size_text

_MADE_WITHOUT = "could not be downloaded"  # each note of a missing model says this
_IMPROVE_A_RECAP = ("languages", "picture")


class Offers(QObject):
    def __init__(
        self, window: QWidget, session: Session, banners: Banners, show_list: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._banners = window, session, banners
        self._add_ons, self._show_list = session.add_ons, show_list
        self._has_looked_for_card = False
        self._add_ons.wanted.connect(self._offer)
        self._add_ons.added.connect(self._tell_of_arrival)
        self._add_ons.failed.connect(self._tell_of_failure)

    def consider_card(self) -> None:
        """Offer support for a card, once ever. The engine warns when a job first wants one."""
        was_offered = card.KEY in self._session.preferences.declined
        if has_gpu_driver() and not (was_offered or self._has_looked_for_card):
            self._has_looked_for_card = True
            self._add_ons.run(managing.card_offer, done=self.offer_card)

    def offer_card(self, support: Package | None) -> None:
        def show() -> None:
            self._banners.withdraw("card")
            self._show_list()

        if support:
            self._add_ons.decline(support, for_good=True)
            text = (
                "Your NVIDIA card could speed up long jobs. Using it takes a download of about "
                f"{size_text(support.megabytes)}, which is in Preferences whenever you want it."
            )
            self._banners.withdraw("notice")  # the warning that the card cannot be used
            self._banners.post("card", text, {"Show Add-ons": show}, "news")

    def _offer(self, add_on: AddOn) -> None:
        from .dialogs.offer import OfferDialog

        dialog = OfferDialog(self._window, self._add_ons, add_on)
        dialog.finished.connect(dialog.deleteLater)
        dialog.setModal(True)  # not `open`: on a Mac it would wait behind the export dialog
        dialog.show()

    def _tell_of_arrival(self, add_on: AddOn) -> None:
        session, document = self._session, self._session.document
        session.said.emit(f"Added “{add_on.name}”.")
        lacked = any(_MADE_WITHOUT in note for note in session.notes)
        can_redo = document and not document.is_series and not session.analysing
        if lacked and can_redo and add_on.key in _IMPROVE_A_RECAP:
            text = f"This recap was made without “{add_on.name}”. A new analysis keeps your edits."
            self._banners.post("analysis", text, {"Analyse Again": self._analyse_again}, "news")

    def _analyse_again(self) -> None:
        if document := self._session.document:
            self._session.analyze(document.sources)

    def _tell_of_failure(self, add_on: AddOn) -> None:
        if QApplication.activeModalWidget() is None:  # the offer and Preferences say it themselves
            text = f"“{add_on.name}” was not added. {self._add_ons.problems[add_on.key]}"
            self._banners.post("add-on", text, role="failure")
