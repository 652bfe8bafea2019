"""Every tab of the drawer, in order."""

from gui.panels.predict import PredictTab
from gui.panels.summary import SummaryTab
from gui.panels.tab import Tab
from gui.panels.table import TableTab
from gui.panels.terms import TermsTab
from gui.panels.working import WorkingTab

TABS: tuple[type[Tab], ...] = (
    WorkingTab,
    SummaryTab,
    TableTab,
    TermsTab,
    PredictTab,
)
