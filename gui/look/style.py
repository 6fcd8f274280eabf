"""The application's style sheet. Each $name is a field of `theme.Colors`, or a size."""

STYLE = """
QLabel[role="muted"] { color: $muted; }
QLabel[role="warning"] { color: $warning; }
QLabel[role="error"] { color: $error; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="title"] { font-size: $title_size; font-weight: 600; }
QLabel[role="hero"] { font-size: $hero_size; font-weight: 700; }
QLabel:disabled { color: $faint; }
QToolTip { background: $panel; color: $text; border: 1px solid $line; padding: 6px; }

QFrame[role="panel"] { background: $panel; border: 1px solid $line; border-radius: 8px; }
QFrame[role="drop"] { background: $panel; border: 2px dashed $faint; border-radius: 14px; }
QFrame[role="news"] { background: $accent_wash; border-radius: 8px; }
QFrame[role="toast"] { background: $accent_wash; border: 1px solid $accent; border-radius: 8px; }
QFrame[role="notice"] { background: $warning_wash; border-radius: 8px; }
QFrame[role="failure"] { background: $error_wash; border-radius: 8px; }
QFrame[role="tools"] { border: none; border-top: 1px solid $line; }
QSplitter::handle { background: transparent; }
QStatusBar { color: $muted; }
QStatusBar::item { border: none; }

QMenuBar { background: $window; }
QMenuBar::item { padding: 4px 10px; border-radius: 4px; background: transparent; }
QMenuBar::item:selected { background: $line; }
QMenu { background: $panel; border: 1px solid $line; padding: 4px; }
QMenu::item { padding: 5px 20px 5px 14px; border-radius: 4px; }
QMenu::item:selected { background: $accent_wash; color: $text; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $line; margin: 4px 6px; }

QPushButton, QComboBox, QLineEdit, QAbstractSpinBox {
    background: $panel; border: 1px solid $line; border-radius: 6px; padding: 5px 8px;
    selection-background-color: $accent; selection-color: white;
}
QAbstractSpinBox { padding: 3px 6px 4px 6px; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit {
    border: none; padding: 0; background: transparent;
}
QPushButton { padding: 5px 14px; outline: none; }
QPushButton:hover { background: $hover; }
QPushButton:pressed, QPushButton:checked { background: $accent_wash; color: $accent_text; }
QPushButton[primary="true"] {
    background: $accent; border-color: $accent; color: white; font-weight: 600;
}
QPushButton[primary="true"]:hover { border-color: $accent_text; }
QPushButton[large="true"] { padding: 9px 18px; border-radius: 8px; }
QPushButton:flat { background: transparent; border-color: transparent; padding: 4px 7px; }
QPushButton:flat:hover { background: $hover; }
QPushButton:flat:checked { background: $accent_wash; }
QPushButton:disabled { color: $faint; }
QPushButton[primary="true"]:disabled { background: $line; border-color: $line; color: $muted; }
QPushButton:focus, QPushButton:flat:focus, QComboBox:focus, QLineEdit:focus,
QAbstractSpinBox:focus { border-color: $accent_text; }
QPushButton[primary="true"]:focus { border-color: $text; }
QLineEdit[role="error"], QLineEdit[role="error"]:focus { border-color: $error; color: $error; }
QLineEdit[role="time"] { background: transparent; border-color: transparent; padding: 3px 0; }
QLineEdit[role="time"]:disabled { background: transparent; color: $faint; }
QLineEdit[role="time"]:hover { border-color: $line; }
QLineEdit[role="time"]:focus { border-color: $accent_text; }
QPushButton::menu-indicator { image: none; width: 0; }
QComboBox:disabled, QLineEdit:disabled, QAbstractSpinBox:disabled {
    color: $muted; background: $window;
}
QComboBox { combobox-popup: 0; }
QComboBox::drop-down { border: none; width: 20px; }
QComboBox::down-arrow { image: url("$icons/down.svg"); width: 10px; height: 10px; }
QComboBox QAbstractItemView {
    background: $panel; border: 1px solid $line; outline: none;
    selection-background-color: $accent_wash; selection-color: $text;
}
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 18px; }
QAbstractSpinBox::up-arrow { image: url("$icons/up.svg"); width: 9px; height: 9px; }
QAbstractSpinBox::down-arrow { image: url("$icons/down.svg"); width: 9px; height: 9px; }
QCheckBox { spacing: 8px; }
QCheckBox[role="heading"] { font-weight: 600; }
QCheckBox::indicator, QTableView::indicator {
    width: 15px; height: 15px; border: 1px solid $faint; border-radius: 4px; background: $panel;
}
QCheckBox::indicator:checked, QTableView::indicator:checked {
    background: $accent; border-color: $accent; image: url("$icons/tick.svg");
}
QCheckBox::indicator:focus { border-color: $text; }
QCheckBox::indicator:disabled { background: $line; border-color: $line; }

QSlider::groove:horizontal { height: 4px; background: $line; border-radius: 2px; }
QSlider::sub-page:horizontal { background: $accent; border-radius: 2px; }
QSlider::handle:horizontal { width: 14px; margin: -5px 0; border-radius: 7px; background: $accent; }
QSlider::handle:horizontal:focus { background: $text; }
QSlider::handle:horizontal:disabled, QSlider::sub-page:horizontal:disabled { background: $faint; }
QProgressBar { background: $line; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QProgressBar[role="warning"]::chunk { background: $warning; }

QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $faint; border-radius: 3px; margin: 2px; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }

QPushButton[segment] { border-radius: 0; padding: 5px 10px; color: $muted; }
QPushButton[segment="first"] { border-top-left-radius: 6px; border-bottom-left-radius: 6px; }
QPushButton[segment="last"] { border-top-right-radius: 6px; border-bottom-right-radius: 6px; }
QPushButton[segment]:checked { color: $accent_text; }
QPushButton[segment]:disabled { color: $faint; }
QTabWidget::pane { border: none; border-top: 1px solid $line; }
QTabWidget::tab-bar { left: 6px; }
QTabBar { outline: none; }
QTabBar::tab { padding: 9px 8px 7px; color: $muted; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QTabBar::tab:focus { color: $accent_text; }
QPlainTextEdit {
    background: $panel; border: 1px solid $line; border-radius: 6px; padding: 3px;
    selection-background-color: $accent; selection-color: white;
}
QPlainTextEdit:focus { border-color: $accent_text; }
QPlainTextEdit:disabled { color: $muted; background: $window; }
QToolButton#backButton { qproperty-icon: url("$icons/chooser-back.svg"); }
QToolButton#forwardButton { qproperty-icon: url("$icons/chooser-forward.svg"); }
QToolButton#toParentButton { qproperty-icon: url("$icons/chooser-up.svg"); }

QListView[role="bare"], QTextEdit[role="bare"] {
    border: none; background: transparent; outline: none;
}
QListWidget { border: none; background: transparent; outline: none; }
QListWidget::item { padding: 5px 8px; border-radius: 6px; }
QListWidget::item:selected { background: $accent_wash; color: $accent_text; }
QScrollArea[role="bare"], QScrollArea[role="bare"] > QWidget > .QWidget {
    border: none; background: transparent;
}
QTableView { border: 1px solid $line; border-radius: 8px; background: $panel; outline: none; }
QTableView::item { padding: 0 6px; border-bottom: 1px solid $hover; }
QTableView::item:selected { background: $accent_wash; color: $text; }
QTableView::item:focus { border-bottom: 1px solid $accent; }
QTableView QHeaderView { background: transparent; }
QTableView QHeaderView::section {
    background: transparent; color: $muted; border: none; border-bottom: 1px solid $line;
    padding: 6px 9px;
}
"""
