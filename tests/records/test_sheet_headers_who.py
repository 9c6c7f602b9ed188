import pytest

from facefolio.gallery.exchange.sheet_headers import meanings_of


def test_a_column_headed_who_holds_the_names():
    assert meanings_of(["file", "who", "date"], {}) == ["file", "person", "date"]


@pytest.mark.parametrize("header", ["approx. date", "datum"])
def test_a_column_that_may_be_the_date_is_pointed_out(local, tmp_path, caplog, header):
    (sheet := tmp_path / "sheet.csv").write_text(f"file,{header}\na.jpg,1901\n")
    local.import_file(sheet)
    assert f"--column '{header}=date'" in caplog.text
