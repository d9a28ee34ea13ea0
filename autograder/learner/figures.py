"""A Matplotlib backend whose `show` hands the figures to the learner's shell."""

from typing import Any

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from autograder.learner.shell import LearnerShell


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        """The figure appears when the cell ends."""

    @classmethod
    def pyplot_show(cls, *, block: Any = None) -> None:
        LearnerShell.instance().show_figures()


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager
