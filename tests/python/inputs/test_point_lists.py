"""CSV files of points, with what people keep beside the parameters."""

import re
from pathlib import Path

import pytest

from cryptosweep.families import experiment_named
from cryptosweep.inputs.point_lists import read_point_list
from cryptosweep.model.errors import BadInput


def rows(experiment, saved):
    Path("p.csv").write_text(saved)
    return [values for _, values in read_point_list(Path("p.csv"), experiment_named(experiment))]


@pytest.mark.parametrize(
    ("experiment", "saved", "expected"),
    [
        ("fame", 'policy,have\na,""\nb,\n', [{"policy": "a", "have": ""}, {"policy": "b"}]),
        ("fame", 'have;seed\n "" ;""\n', [{"have": ""}]),
        ("fame", 'have\n""\n\nx1\n', [{"have": ""}, {"have": "x1"}]),
        ("fame", 'policy,have\n"""a b"" or c" ,"c,"",d"\n', [{"policy": '"a b" or c', "have": 'c,",d'}]),
        (
            "fame",
            "policy\na || b\npolicy\n(total)\ntotal and c\n",
            [{"policy": p} for p in ("a || b", "(total)", "total and c")],
        ),
        ("fame", "policy,have\na,count\n", [{"policy": "a", "have": "count"}]),
        ("tls13", 'ping\n"1,5"\n"0,125"\n2.125\n"1.000,5"\n', [{"ping": ping} for ping in (1.5, 0.125, 2.125, 1000.5)]),
        ("bfe", "False positive\n0.1%\n", [{"false_positive": 0.001}]),
    ],
)
def test_cells(experiment, saved, expected, caplog):
    assert rows(experiment, saved) == expected
    assert not caplog.text


@pytest.mark.parametrize(
    ("saved", "omission"),
    [
        ("punctures,Remarks\n10,small\n20,average\n", "the column 'Remarks'"),
        ('Notes;punctures\n"two\nlines";10\n;20\n', "the column 'Notes'"),
        ("punctures,Owner\n10,Ada\n20\n", "the column 'Owner'"),
        ("punctures;Remarks, if any\n10;a, b\n20;c, d\n", "the column 'Remarks, if any'"),
        ("punctures,Owner; team\n10,a; b\n20,c; d\n", "the column 'Owner; team'"),
        ("# seed; punctures\npunctures,Owner\n10,a;b\n20,c;d\n", "the column 'Owner'"),
        ("#,punctures\n1,10\n2,20\n", "the column '#'"),
        (",punctures\n0,10\n1,20\n", "the column 1"),
        ("punctures,Remarks\n10,\n,the large ones\n20,\n", "p.csv:3: left out a row that gives no parameter"),
        ("punctures\n10\nSubtotal\n20\n", "p.csv:3: left out the summary row 'Subtotal'"),
        ("punctures,seed\n10,\n20,\nAverage:,15\n", "p.csv:4: left out the summary row 'Average:'"),
    ],
)
def test_what_is_left_out_is_named(saved, omission, caplog):
    assert rows("bfe", saved) == [{"punctures": 10}, {"punctures": 20}]
    assert caplog.text.count(omission) == 1


@pytest.mark.parametrize(
    "heading", ["lenght", "Lengths", "len", "Length (bits)", "numThreads", "sede", "m", "punctures"]
)
def test_a_column_that_may_be_a_parameter_is_not_left_out(heading):
    with pytest.raises(BadInput, match=re.escape(f"p.csv:1: unknown ss parameter '{heading}'")):
        rows("ss", f"repeats,{heading}\n1,5\n")


@pytest.mark.parametrize(
    ("experiment", "saved", "message"),
    [
        ("fame", "policy\na and b\nTotal\n", "p.csv:3: 'Total' looks like the label of a summary"),
        ("fame", "policy,payload\na,1\nGrand total:,1\nb,2\n", "p.csv:3: 'Grand total:' looks like"),
        ("fame", "policy,payload\na,1\nAVERAGE,1\n", "p.csv:3: 'AVERAGE' looks like"),
        ("bfe", "punctures,Remarks\n10,\n20,\n30,Total\n", "p.csv:4: 'Total' looks like"),
        ("bfe", "Name,punctures\nfirst,10\nMean,10\n", "p.csv:3: 'Mean' looks like"),
        ("fame", '"policy","have"\n"a",""\n', 'p.csv:2: have: in a file that quotes every text, "" could be'),
        ("fame", "policy,have\na,NA\n", "p.csv:2: have: 'NA' could be a text or a missing value"),
        ("fame", 'policy\n"a or b" and c\n', "p.csv:2: a quote is left open, or closes before its cell ends"),
        ("bfe", 'punctures,Remarks\n10,"open\n20,\n', "p.csv:2: a quote is left open"),
        ("tls13", 'ping,handshake\n"1,500",full\n', "p.csv:2: ping: '1,500' could be a decimal or 1500"),
        ("tls13", "ping;handshake\n1.125;full\n", "write 1.1250 or 1125"),
        ("ss", "seed,size\n1,10\n1,20\n", "p.csv:3: only this column tells the row from line 2: unknown ss parameter"),
        ("ss", "Remarks\nsmall\n", "p.csv:1: unknown ss parameter 'Remarks'"),
        ("ss", "length\nTotal\n", "needs a row of parameter names and then"),
    ],
)
def test_what_could_be_read_two_ways_is_refused(experiment, saved, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        rows(experiment, saved)
