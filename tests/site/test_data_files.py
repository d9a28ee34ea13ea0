import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image

FILES = {"data.csv": "heads\n17\n", "more/année #2 & co.txt": "tails"}


def release_with(course, files, *cells):
    folder = course.root / "solutions" / "02-coins"
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    notebook = nbformat.read(folder / "02-coins.ipynb", 4)
    notebook.cells += cells
    nbformat.write(notebook, folder / "02-coins.ipynb")
    assert course.slt("release") == 0, course.said


def test_a_set_without_data_offers_none(built):
    assert "slt-data" not in built.page("problem-sets/02-coins")
    assert {path.suffix for path in (built.site / "notebooks").iterdir()} == {".ipynb"}


def test_what_is_released_is_published_and_nothing_else(course):
    course.build()
    release_with(course, {**FILES, ".key": "narwhal", "feedback/ada.txt": "narwhal"})
    (course.root / "solutions" / "02-coins" / "late.csv").write_text("narwhal")
    (course.root / "exercises" / "02-coins" / "my-answers.txt").write_text("narwhal")
    course.build()

    page, notebooks = course.page("problem-sets/02-coins"), course.site / "notebooks"
    for target in (".zip", "/data.csv", "/more/ann%C3%A9e%20%232%20%26%20co.txt"):
        assert f'href="../../notebooks/02-coins{target}" download' in page
    assert {name: (notebooks / "02-coins" / name).read_text() for name in FILES} == FILES
    with zipfile.ZipFile(notebooks / "02-coins.zip") as archive:
        assert archive.namelist() == ["02-coins.ipynb", *FILES]
        assert archive.read("02-coins.ipynb") == (notebooks / "02-coins.ipynb").read_bytes()
    assert course.files_with("narwhal") == set()
    assert course.files_with(str(course.root)) == set()

    (course.root / "solutions" / "02-coins" / "data.csv").unlink()
    release_with(course, {})
    course.build()
    assert list(course.site.rglob("data.csv")) == []
    assert course.files_with("data.csv") == set()


def test_the_pages_can_read_link_and_show_the_data(course):
    Image.new("RGB", (4, 4)).save(course.root / "solutions" / "02-coins" / "coin.png")
    text = new_markdown_cell("Take [the tosses](data.csv) of ![this coin](./coin.png).")
    code = new_code_cell("print('total', 2 * int(open('data.csv').read().split()[1]))")
    release_with(course, FILES, text, code)
    course.build()
    assert "total 34" in course.page("worked-solutions/02-coins")
    assert '_images/coin.png"' in course.page("problem-sets/02-coins")

    release_with(course, {"data.csv": "heads\n21\n"})
    course.build()
    assert "total 42" in course.page("worked-solutions/02-coins")
    assert {path.read_text() for path in course.site.rglob("data.csv")} == {"heads\n21\n"}
    assert len(list(course.site.glob("_downloads/*/data.csv"))) == 1
