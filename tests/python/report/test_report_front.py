"""What the front page and the page about the data say of made-up records. The browser tests measure its height."""

import html
import re

from msgspec.structs import replace
from report_support import disturbed, made_up, measured_on, point, section_of, site_of, stored, with_size

from cryptosweep.inputs import published
from cryptosweep.inputs.claims import claims_of, rows_of
from cryptosweep.model.security import Security
from cryptosweep.report import front_page
from cryptosweep.report.chapters import own_sections
from cryptosweep.report.defaults import experiment_section
from cryptosweep.report.sections import Chapter

PUBLIC = {"keys": "public", "collusion": "unbounded"}


def curve(experiment, seconds, lengths=(10, 100, 1000)):
    """The times and the size are linear in the length."""
    times = {"encrypt": seconds, "encrypt_total": 2 * seconds, "decrypt": 0.5, "decrypt_total": 0.5}
    records = [made_up(point(experiment, length=n), PUBLIC, **{k: v * n for k, v in times.items()}) for n in lengths]
    return [with_size(record, "ciphertext", 32 * record.params["length"]) for record in records]


def ended(record, status, reason):
    return replace(record, status=status, reason=reason, metrics={})


def site(own, others=(), chapters=()):
    """With `own` as the user's sweep."""
    records = [*own, *others]
    names = sorted({record.experiment for record in records})
    sections = [experiment_section(name, [each for each in records if each.experiment == name]) for name in names]
    ids = frozenset(record.id for record in own)
    sweep = [Chapter("sweep-mine", "mine", "", sections[:1], kind="sweep", point_ids=ids)] * bool(own)
    return site_of([*sweep, *chapters, Chapter("points", "All points", "", sections, kind="points")], records)


def words(out, page="index.html"):
    main = (out / page).read_text().partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", main)).split())


def paper_chapter(name, items, records=()):
    sections = [section_of(f"{name}:{item}", *records) for item in items]
    return Chapter(name, published.paper(name).mapping.title, "", sections, is_whole=False)


def test_a_users_sweep_opens_the_page_and_no_paper_is_named():
    own = curve("ipfe-ddh-ec", 1e-4)
    out = site(own)
    text = words(out)
    assert text.startswith("Your sweep: mine It has 3 points of ipfe-ddh-ec. All gave the right answer")
    assert "on a CPU, on 2020-01-01" in text
    assert "(127 bits of security), with length from 10 to 1,000: encrypt takes 1.00 ms to 100 ms" in text
    assert "ciphertext is 320 B to 32.0 KB." in text
    assert not re.search("paper|claim|missing|" + "|".join(map(published.short_title, published.paper_names())), text)
    page = (out / "index.html").read_text()
    assert re.search(rf'href="records/ipfe-ddh-ec.html#record-{own[-1].id}">100\sms<', page)
    assert 'src="figures/experiment-ipfe-ddh-ec.svg"' in page


def test_several_schemes_are_shown_by_their_totals():
    text = words(site(curve("ipfe-ddh-ec", 1e-4) + curve("ipfe-ddh", 1e-3)))
    assert "encrypt takes 2.00 ms to 200 ms" in text
    assert "encrypt includes storing the ciphertext, and decrypt loading it." in text


def test_a_scheme_without_totals_is_not_said_to_have_them():
    bare = made_up(point("pymife-ddh"), PUBLIC, encrypt=1, decrypt=1)
    assert "loading it, but not in pymife-ddh." in words(site([*curve("ipfe-ddh-ec", 1e-4), bare]))


def test_schemes_come_before_computations_and_each_says_what_it_is():
    searches = [made_up(point("gvw-cover", q=q), search=1) for q in range(2, 7)]
    text = words(site([], [*searches, *curve("ipfe-ddh-ec", 1)]))
    scheme, search = (text.index(f"{name}. {point(name).experiment.summary}") for name in ("ipfe-ddh-ec", "gvw-cover"))
    assert scheme < search
    assert "Every point of ipfe-ddh-ec" in text


def test_the_best_scheme_follows_the_records():
    for fast, slow in (("ipfe-ddh-ec", "fhipe"), ("fhipe", "ipfe-ddh-ec")):
        records = [*curve(fast, 1e-4, [10]), *curve(slow, 1e-2, [10])]
        records = [replace(each, security=replace(each.security, bits=128)) for each in records]
        choose = Chapter("choose", "Which", "", own_sections("choose", stored(*records)), kind="choose")
        text = words(site(records, chapters=[choose]))
        assert re.search(
            rf"2 schemes, the fastest encryption is that of {fast}[^.]* at 2.00 ms, ahead of {slow}[^.]* at 200 ms",
            text,
        )


def test_the_best_scheme_names_those_that_it_was_not_compared_with():
    records = [*curve("ipfe-ddh-ec", 1e-4, [10]), *curve("fhipe", 1e-2, [10])]
    records += [measured_on(each, cpu="another CPU") for each in curve("ipfe-paillier", 1e-6, [10])]
    records = [replace(each, security=replace(each.security, bits=128)) for each in records]
    out = site(
        records, chapters=[Chapter("choose", "Which", "", own_sections("choose", stored(*records)), kind="choose")]
    )
    left_out = "The times leave out ipfe-paillier, which was timed on another machine or by other code."
    assert (words(out).count(left_out), words(out, "choose.html").count(left_out)) == (1, 2)
    assert "Of 3 schemes, the smallest ciphertext is a tie" in words(out)


def test_every_doubt_is_told_in_a_sentence():
    first, second, third, fourth, fifth, sixth = curve("ipfe-ddh-ec", 1, range(1, 7))
    own = [
        ended(first, "wrong", "it decrypted to <b>3"),
        ended(second, "skipped", "no curve reaches 256 bits"),
        disturbed(third, "encrypt"),
        replace(fourth, security=Security(bits=40, standing="toy", keys="public")),
        replace(fifth, security=Security()),
        measured_on(sixth, cpu="another CPU"),
    ]
    text = words(site(own))
    for sentence in (
        "4 gave the right answer, on a CPU and another CPU",
        "1 point of ipfe-ddh-ec gave a wrong answer (it decrypted to <b>3).",
        "1 point of ipfe-ddh-ec could not run (no curve reaches 256 bits).",
        "1 point of ipfe-ddh-ec used toy parameters",
        "No level of security is stated for 1 point of ipfe-ddh-ec.",
        "slowed some times of 1 point, marked d.",
        "measured 4 points. ./cryptosweep run SWEEP repeats them.",
        "several CPU models",
    ):
        assert sentence in text


def test_many_failures_are_counted_and_the_users_own_is_told_first():
    own = [ended(made_up(point("ipfe-ddh")), "timeout", "after 5 s")]
    names = [first + second for first in "abcdefghijklmno" for second in "abcdefghij"]
    others = [ended(made_up(point("ss", length=n)), "failed", f"{names[n % 150]} at {n}") for n in range(1, 301)]
    out = site(own, others)
    assert "1 point of ipfe-ddh ran out of time (after 5 s). In all, 301 points failed." in words(out)
    assert "300 other points" in words(out)
    details = words(out, "store.html")
    assert "the first 100 of 151 causes" in details
    assert details.count("./cryptosweep one") == 100


def test_an_empty_store_says_how_to_fill_it():
    assert "Nothing has been measured yet" in words(site([]))


def test_a_failing_claim_has_both_numbers_and_its_reason_and_says_on_whose_numbers_it_fails():
    claim = next(each for each in claims_of("fentec") if "FAME" in each.says)
    sources = [row.sources[0] for row in rows_of("fentec", claim)[0]]
    records = [made_up(source.point, encrypt=source.point.params["attributes"]) for source in sources]
    chapters = [paper_chapter("fentec", ["table-26"], records), paper_chapter("kpabe", ["table-II", "table-VII"])]
    out = site([], records, chapters)
    in_paper, _, on_ours = words(out).partition("These fail only on our implementation")
    assert f"FENTEC: {claim.says} {claim.quantity} should be 1.6 to 2.4 1.94 1.00 {claim.if_ours_is_lower}" in on_ours
    assert re.search(
        r"fail on the paper's own numbers Lattice ABE: .* at least 650 280 untested 685 is the CPU's", in_paper
    )
    assert "P-256" not in words(out, "papers/fentec.html")  # the claims on items that were not asked for


def test_claims_that_find_no_room_are_counted_and_linked(monkeypatch):
    chapters = [paper_chapter("kpabe", ["table-II", "table-IV", "table-VII"])]
    text = words(site([], chapters=chapters))
    assert (text.count("should be"), "with both numbers" in text) == (2, False)
    monkeypatch.setattr(front_page, "_TWO_SCREENS", 0)
    out = site([], chapters=chapters)
    assert "should be" not in words(out)
    assert "2 failing claims, with both numbers and the reason: 2 of Lattice ABE." in words(out)
    assert 'href="papers/kpabe.html#kpabe-claims"' in (out / "index.html").read_text()
