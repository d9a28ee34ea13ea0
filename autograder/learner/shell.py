"""An IPython shell in which code written for Jupyter or Colab notices no difference."""

import asyncio
import builtins
import contextlib
import inspect
import io
import linecache
import logging
import marshal
import os
import re
import sys
from types import CodeType
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from autograder.learner.colab import stub_colab
from autograder.learner.compiling import cell_name, compile_cell
from autograder.learner.outputs import Outputs

_IDLE_LINE_MAGICS = """
    pip conda mamba micromamba uv matplotlib config load_ext reload_ext autoreload aimport cd
    tensorflow_version
"""
_IDLE_CELL_MAGICS = "bash sh script shell"
_MKDIR = re.compile(r"mkdir +(?:-p +)?([\w./][\w./ -]*)")
_FIGURE_DPI = 80
_USUAL_FONT_SIZES = (11, 12, 14)  # besides the default


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        if "text/plain" in data:
            print(data["text/plain"])

    def clear_output(self, wait: bool = False) -> None:
        """The feedback keeps everything."""


class LearnerShell(InteractiveShell):
    display_formatter: Any

    def __init__(self) -> None:
        config = Config()
        config.HistoryManager.enabled = False
        super().__init__(config=config, display_pub_class=_Publisher)  # type: ignore[no-untyped-call]
        self.outputs = Outputs()
        for kind, names in (("line", _IDLE_LINE_MAGICS), ("cell", _IDLE_CELL_MAGICS)):
            for name in names.split():
                self.magics_manager.magics[kind][name] = lambda *_: None
        self.user_ns.update(exit=sys.exit, quit=sys.exit)
        self.display_formatter.active_types = ["text/plain"]
        # It would report, with the instructor's path, that it cannot save its list of fonts.
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
        stub_colab()

    def system(self, cmd: str) -> None:
        """Shell escapes do nothing, except make the folder that a figure is then saved in."""
        if made := _MKDIR.fullmatch(cmd.strip()):
            for folder in made[1].split():
                with contextlib.suppress(OSError):
                    os.makedirs(folder)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        return SList()

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Reached only inside cell magics such as %%capture, which swallow the error."""
        print(repr(sys.exception()))

    def warm_up(self) -> None:
        """Does once, before any fork, the work that every notebook would repeat."""
        self.outputs.keep = True
        self.execute("%matplotlib inline\n[1.0]", -1)
        if "matplotlib.pyplot" in sys.modules:
            pyplot = sys.modules["matplotlib.pyplot"]
            pyplot.subplots(layout="constrained")[1].semilogy([1, 100], label="x")
            pyplot.legend()
            self.show_figures()
            self.outputs.take()
            # Matplotlib searches for each of its maths fonts afresh at each size, unless it has
            # typeset the same text before.
            for size in _USUAL_FONT_SIZES:
                with pyplot.rc_context({"font.size": size}):
                    sys.modules["matplotlib.textpath"].TextPath((0, 0), f"x ${size}$")
        self.outputs.keep = False  # or a judge would draw its figures too

    def take_over_streams(self) -> None:
        sys.stdout = sys.stderr = self.outputs
        builtins.input = _no_input
        builtins.get_ipython = self.get_ipython  # type: ignore[attr-defined]

    def execute(self, source: str, entry: int, marshalled: bytes = b"") -> None:
        """`run_cell` without its tokenising and its tracebacks, which cost more than most cells."""
        try:
            body, last = marshal.loads(marshalled) if marshalled else compile_cell(source, entry)
        except SyntaxError:
            body, last = compile_cell(self.transform_cell(source), entry)  # type: ignore[no-untyped-call]
        name = cell_name(entry)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        self._evaluate(body)
        value = last and self._evaluate(last)
        if value is None or source.rstrip().endswith(";"):
            return
        self.displayhook.update_user_ns(value)  # sets `_`
        if self.outputs.keep:
            self.display_pub.publish(self.display_formatter.format(value)[0])

    def _evaluate(self, code: CodeType) -> Any:
        value = eval(code, self.user_ns)
        return asyncio.run(value) if code.co_flags & inspect.CO_COROUTINE else value

    def open_figures(self) -> list[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return pyplot.get_fignums() if pyplot else []

    def close_figures(self) -> None:
        if self.open_figures():
            sys.modules["matplotlib.pyplot"].close("all")

    def show_figures(self) -> None:
        """As a notebook does after each cell. Drawing is skipped when nobody will see it."""
        try:
            for number in self.open_figures() if self.outputs.keep else ():
                pyplot = sys.modules["matplotlib.pyplot"]
                picture = io.BytesIO()
                options = {"format": "png", "pil_kwargs": {"compress_level": 3}}
                pyplot.figure(number).savefig(picture, dpi=_FIGURE_DPI, **options)
                self.outputs.add_picture(picture.getvalue())
        except Exception as error:
            print(f"A figure could not be drawn: {error!r}")
        finally:
            self.close_figures()


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() cannot be answered while a notebook is being graded")
