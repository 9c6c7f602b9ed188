import pytest

from facefolio.errors import BadInput
from facefolio.gallery.exchange.sheets import read_sheet


@pytest.fixture
def read(sheet):
    def cells(text):
        return [row.cells for row in read_sheet(sheet(text), {}, None, None)]

    return cells


@pytest.mark.parametrize(
    "text",
    [
        'file,person,place\na.jpg,Ann Lee,Salem\nb.jpg,Bo Day,"\nc.jpg,Cy Fox,"\n',
        'person,place,file\nAnn Lee,Salem,PH-1\nBo Day,",PH-2\nCy Fox,",PH-3\n',
        'file\tcaption\nann.jpg\t"Home at last\nbo.jpg\tPrint, 5x7"\n',
    ],
)
def test_two_stray_quotes_swallow_no_row(read, text):
    with pytest.raises(BadInput, match="quote left open"):
        read(text)


@pytest.mark.parametrize(
    "caption", ["Back: Al\nFront: Bo, Cy, Di", "See also\nb.jpg", "\nSalem, 1881, May\n"]
)
def test_a_cell_may_have_several_lines(read, caption):
    [cells] = read(f'file,date,caption\na.jpg,1880,"{caption}"\n')
    assert cells["caption"] == caption.strip()


def test_a_second_header_must_have_the_same_columns(read):
    first = "file,person,date\na.jpg,Ann Lee,1880\n"
    assert len(read(first + "File,Who,Date taken\nb.jpg,Bo Day,1881\n")) == 2
    with pytest.raises(BadInput, match="Row 3 is another header"):
        read(first + "file,date,person\nb.jpg,1881,Bo Day\n")


@pytest.mark.parametrize(
    ("column", "cell", "certainty"),
    [
        ("Position", "absent", "uncertain"),
        ("Row", "Not in photo", "uncertain"),
        ("Pictured", "No", "uncertain"),
        ("Notes", "not pictured", "uncertain"),
        ("Notes", "This isn't Ann", "uncertain"),
        ("Notes", "not her", "uncertain"),
        ("Notes", "not her sister", None),
        ("Notes", "not Bo Lee", None),
        ("Notes", "the dress is not her", None),
        ("Notes", "Bo Day not pictured", None),
        ("Notes", "father absent", None),
        ("Notes", "name not shown on the mount", None),
        ("Status", "missing", None),
        ("Pictured", "yes", None),
    ],
)
def test_a_row_that_denies_its_name_is_not_sure(read, column, cell, certainty):
    [cells] = read(f"file,person,{column}\na.jpg,Ann Lee,{cell}\n")
    assert cells.get("certainty") == certainty
