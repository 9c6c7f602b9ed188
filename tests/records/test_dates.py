from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facefolio.gallery.records.dates import EARLIEST, LATEST, parse_date
from facefolio.gallery.records.fields import doubts

# The first day, the last day, and ways to write that.
MEANINGS = """
1863-01-01 1863-12-31 1863 | [1863] | early 1863
1863-01-01 1863-12-31 1863.0 | １８６３
1875-01-01 1885-12-31 c. 1880 | c1880 | ca. 1880
1875-01-01 1885-12-31 Circa 1880 | about 1880 | 1880?
1875-01-01 1885-12-31 [1880?] | ~1880 | c. 1880?
1875-01-01 1885-12-31 ABT 1880 | EST 1880 | CAL 1880 | 1880 ca. | 1880 (circa) | um 1880 | 1880c
1875-01-01 1885-12-31 n.d. [ca. 1880] | undated, c. 1880
1863-01-01 1863-12-31 1863-XX | 1863-00-00 | 1863-00 | 1863-??-?? | 00.00.1863 | 1863:00:00 00:00:00
1863-01-01 1863-12-31 1863. | 18630000 | INT 1863 (the year of the flood)
1963-03-12 1963-03-12 12. März 1963 | 12 mars 1963 | 12 de marzo de 1963 | 12.III.1963 | 12 mrt. 1963
1963-08-01 1963-08-01 1er août 1963 | @#DGREGORIAN@ 1 AUG 1963 | GREGORIAN 1 AUG 1963
1901-02-01 1901-02-28 1901-02-XX | 1901-02-00 | 00.02.1901 | Feb 1901 | févr. 1901
1911-03-01 1911-03-31 1911-03
1880-01-01 1885-12-31 BET 1880 AND 1885 | FROM 1880 TO 1885 | zwischen 1880 und 1885
1880-03-02 1885-06-30 BET 2 MAR 1880 AND JUN 1885 | FROM 2 MAR 1880 TO JUN 1885
1699-01-01 1700-12-31 1699/00 | 1699/1700
1732-02-11 1732-02-11 11 FEB 1731/32 | Feb. 11, 1731/2 | @#DJULIAN@ 11 FEB 1731/1732
1700-01-30 1700-01-30 30 JAN 1699/00
0001-01-01 1863-12-31 ../1863 | ..1863 | TO 1863 | BEF 1864 | vor 1864
1863-01-01 9999-12-31 1863/.. | FROM 1863 | AFT 1862 | après 1862
1890-01-01 1899-12-31 1890s | 1890's | the 1890’s
1890-01-01 1899-12-31 189- | 189X | [189-]
0001-01-01 1899-12-31 <1900 | not after 1899 | <= 1899
1901-01-01 9999-12-31 >1900 | not before 1901
1920-01-01 1939-12-31 1920s-30s | 1920s-1930s
1880-04-01 1880-06-30 Q2 1880 | Jun Qtr 1880 | June quarter 1880
1870-01-01 1870-12-31 Taken 1870 | taken in 1870
1890-01-01 1893-12-31 early 1890s
1860-01-01 1899-12-31 late 19th century
1800-01-01 1899-12-31 19th century | 18-- | 1800s
1863-03-12 1863-03-12 12 Mar 1863 | March 12, 1863 | Mar. 12th 1863
1863-03-12 1863-03-12 12th of March, 1863 | 1863-03-12 | 1863/3/12
1863-03-12 1863-03-12 12-Mar-1863 | Thursday, 12 March 1863 | 1863:03:12 10:30:00
1863-03-12 1863-03-12 1863-03-12T00:00:00Z | 18630312
1863-03-25 1863-03-25 25/03/1863 | 3/25/1863 | 25.3.1863
1863-03-03 1863-03-03 03/03/1863
1864-02-01 1864-02-29 Feb 1864 | February, 1864 | 1864-02
1864-02-01 1864-02-29 02/1864
1863-06-01 1863-08-31 summer 1863 | June-August 1863
0001-01-01 1905-12-31 before c. 1900 | BEF ABT 1900
1920-12-01 1920-12-31 Christmas 1920 | Xmas, 1920 | KIA Dec 1920 | December 1920 (killed in action)
1861-01-01 1865-12-31 1861-1865 | 1861–65 | 1861/1865
1861-01-01 1865-12-31 1861 to 1865 | between 1861 and 1865 | 1861..1865
1861-01-01 1865-12-31 from 1861 to 1865
1855-01-01 1870-12-31 c. 1860-1865
1863-07-01 1863-07-03 1-3 July 1863 | July 1-3, 1863 | 1863-07-01/1863-07-03
0001-01-01 1899-12-31 before 1900 | pre-1900
1901-01-01 9999-12-31 after 1900
1900-01-01 1909-12-31 1900s
"""
CASES = [
    (text, line[:21].split()) for line in MEANINGS.strip().splitlines() for text in line[22:].split(" | ")
]


@pytest.mark.parametrize(("text", "days"), CASES)
def test_a_date_means_these_days(text, days):
    span = parse_date(text)
    assert (str(date.fromordinal(span.first)), str(date.fromordinal(span.last)), span.ambiguous) == (
        *days,
        False,
    )


def test_day_and_month_are_not_guessed():
    assert parse_date("03/04/1863") == (date(1863, 3, 4).toordinal(), date(1863, 4, 3).toordinal(), True)


@pytest.mark.parametrize(
    ("text", "first", "last"), [("1910-11", 1910, 1911), ("1901/02", 1901, 1902), ("1880-5", 1880, 1885)]
)
def test_a_month_or_a_second_year_is_not_guessed(text, first, last):
    assert parse_date(text) == (date(first, 1, 1).toordinal(), date(last, 12, 31).toordinal(), True)
    assert "a month or several years" in doubts({"date": text})[0]


@pytest.mark.parametrize(
    "text",
    [
        "@#DHEBREW@ 1 TSH 5640",
        "44 BCE",
        "12 jui 1863",
        "",
        "n.d.",
        "12",
        "31 Feb 1863",
        "3/4/63",
        "1865-1861",
        "5th Ohio",
        "1863.5",
        "99999",
        "box 1863",
    ],
)
def test_what_is_no_date(text):
    assert parse_date(text) is None


@given(
    st.dates(date(1000, 1, 1), date(2999, 12, 31)),
    st.sampled_from(["%d %b %Y", "%B %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"]),
)
def test_a_written_day_lies_in_its_span(day, form):
    span = parse_date(day.strftime(form))
    assert span.first <= day.toordinal() <= span.last
    assert span.ambiguous == (span.first != span.last)


PIECES = [
    *"-/.?~[] ,:x",
    "c.",
    "..",
    "1863",
    "0000",
    "9999",
    "2999",
    "1000",
    "00",
    "0",
    "12",
    "31",
    "mar",
    "s",
    "th",
    "century",
    "before",
    "after",
    "late",
    "to",
    "٣",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text())
def test_any_text_gives_a_span_or_nothing(text):
    span = parse_date(text)
    assert span is None or EARLIEST <= span.first <= span.last <= LATEST


def test_a_birth_under_another_name_is_pointed_out():
    assert "`born`" in doubts({"Birth date": "1900"})[0] and not doubts({"born": "1900", "birthplace": "Ely"})
