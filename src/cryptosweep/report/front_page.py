"""What the front page shows of a store, in two screens. What finds no room there is counted and linked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..analysis.cells import Records
from ..analysis.choose import Finding, findings
from ..analysis.claims import NOT_MEASURED, Judgement
from .chapters import experiment_stem
from .paper_summary import PaperSummary
from .sections import Chapter, Section
from .store_summary import Notice, StoreSummary
from .sweep_summary import SweepSummary, summarize_sweep
from .wording import cut

_MAX_SCHEMES, _MAX_PAPERS, _MAX_NAME = 4, 6, 40
_MAX_NOTICE = 400
_MAX_CLAIM_TEXTS = (160, 100, 240)
_T = TypeVar("_T")

# Heights are in pixels, at 1280 x 800 and in a wide font. They follow front.css, and the browser tests check them.
_TWO_SCREENS = 1600
_LINE, _CHARACTERS = 23, 122
_NOTICE_CHARACTERS = 130
_MARGINS = 120  #: with the title
_HEADING = 53
_CLAIM_LINE, _CLAIM_PADDING, _CLAIM_HEADINGS = 17, 9, 95
_CLAIM_CHARACTERS = (37, 28, 50)
_FIGURE_ROW, _MAX_FIGURE, _FIGURE_CAPTION = 330, 940, 145
_MIN_FIGURE_SCALE = 0.65  #: below which its type is too small


@dataclass(frozen=True)
class FailingClaim:
    paper: PaperSummary
    number: int  #: among its paper's claims, from 1
    judgement: Judgement

    @property
    def fails_on_ours_only(self) -> bool:
        return not self.judgement.published.fails

    @property
    def texts(self) -> list[str]:
        """What it says, what its number is, and why it fails. The paper's page has them whole."""
        texts = self.judgement.claim.says, self.judgement.quantity, self.judgement.reason
        return list(map(cut, texts, _MAX_CLAIM_TEXTS))


@dataclass(frozen=True)
class ClaimCounts:
    checked: int
    failing_in_paper: int
    failing_on_ours_only: int
    not_measured: int  #: on our numbers


@dataclass(frozen=True)
class PeerCounts:
    """Of the comparisons with other libraries, by the side of 1 on which their intervals lie."""

    section: str
    faster: int
    slower: int
    too_close: int


@dataclass(frozen=True)
class Front:
    store: StoreSummary
    #: The user's own, the latest first.
    sweeps: list[Chapter]
    #: The latest of those, or else the whole store.
    measured: SweepSummary
    notices: list[Notice]
    figure: Section | None
    figure_height: int  #: 0 if it has no room
    #: By their question.
    findings: dict[str, list[Finding]]
    further_findings: list[Finding]
    peers: PeerCounts | None
    papers: list[PaperSummary]
    claim_counts: ClaimCounts
    claims: list[FailingClaim]
    further_claims: list[FailingClaim]
    max_papers: int = _MAX_PAPERS


def _height(characters: int, width: int = _CHARACTERS) -> int:
    return _LINE * math.ceil(characters / width)


def _opening_height(measured: SweepSummary, is_sweep: bool) -> int:
    """The numbers in each of these functions stand for the fixed words of the templates."""
    names = sum(min(len(name), _MAX_NAME) for name in measured.experiments[:3]) * (len(measured.experiments) <= 3)
    height = _MARGINS + _height(names + len(measured.machines) + 190 + 35 * is_sweep) + 2 * _LINE * is_sweep
    for scheme in measured.schemes:
        words = scheme.summary + scheme.parameters + scheme.security
        height += _height(min(len(scheme.experiment), _MAX_NAME) + len(words) + 132)
    return height + 2 * _LINE * bool(measured.schemes)


def _notices_height(notices: list[Notice]) -> int:
    lengths = (len(each.label + each.text + each.remedy) + (35 if each.remedy else 10) for each in notices)
    return sum(_height(length, _NOTICE_CHARACTERS) + 2 for length in lengths) + _LINE * bool(notices)


def _papers_height(papers: list[PaperSummary]) -> int:
    """Without the claims that fail."""
    names = sum(min(len(paper.short_title), _MAX_NAME) + 14 for paper in papers[:_MAX_PAPERS])
    return (_HEADING + _height(names + 210)) * bool(papers)


def _claims_height(claims: Sequence[FailingClaim]) -> int:
    def lines(claim: FailingClaim) -> int:
        says, quantity, reason = map(len, claim.texts)
        lengths = (
            says + len(claim.paper.short_title),
            quantity + len(f" should be {claim.judgement.claim.tolerance}"),
            reason,
        )
        return max(math.ceil(length / width) for length, width in zip(lengths, _CLAIM_CHARACTERS, strict=True))

    return _CLAIM_HEADINGS * bool(claims) + sum(_CLAIM_LINE * lines(claim) + _CLAIM_PADDING for claim in claims)


def _findings_height(found: Sequence[Finding]) -> int:
    def names(each: Finding) -> int:
        return sum(len(ranked.title) for ranked in (each.winner, *(each.close[:2] or [each.runner_up])))

    questions = sum(_height(len(question) + 5) + 4 for question in {each.question for each in found})
    left_out = sum(_height(len(sentence)) for _, sentence in {(each.question, each.left_out) for each in found})
    return (
        questions + left_out + sum(_height(names(each) + len(each.cost) + 68 + 15 * bool(each.close)) for each in found)
    )


def _fitting(items: list[_T], height: Callable[[Sequence[_T]], int], room: int) -> tuple[list[_T], list[_T]]:
    """As many of the first as fit, and the others."""
    count = 0
    while count < len(items) and height(items[: count + 1]) <= room:
        count += 1
    return items[:count], items[count:]


def _figure_height(section: Section | None, room: int) -> int:
    usual = min(_MAX_FIGURE, _FIGURE_ROW * math.ceil(len(section.figure) / 2)) if section else 0
    height = min(usual, room - _FIGURE_CAPTION)
    return height if height >= _MIN_FIGURE_SCALE * usual else 0


def _first_figure(chapters: list[Chapter], measured: SweepSummary) -> Section | None:
    """Of the latest sweep, or else of the first experiment that the page tells of."""
    sweep = next((chapter for chapter in chapters if chapter.kind == "sweep"), None)
    if sweep:
        sections = sweep.sections
    else:
        names = [experiment_stem(scheme.experiment) for scheme in measured.schemes[:1]]
        sections = [section for chapter in chapters for section in chapter.sections if section.name in names]
    return next((section for section in sections if section.figure and section.table.rows), None)


def _peer_counts(chapters: list[Chapter]) -> PeerCounts | None:
    for section in (section for chapter in chapters if chapter.kind == "peers" for section in chapter.sections):
        ends = [cell.spread or (cell.value, cell.value) for cell in section.table.cells_of("ratio") if cell.value]
        faster, slower = sum(low > 1 for low, _ in ends), sum(high < 1 for _, high in ends)
        return PeerCounts(section.name, faster, slower, len(ends) - faster - slower) if ends else None
    return None


def _failing_claims(papers: list[PaperSummary]) -> list[FailingClaim]:
    """Those that the paper's own numbers refute come first, since they do not rest on our code."""
    claims = [FailingClaim(paper, *each) for paper in papers for each in enumerate(paper.judgements, start=1)]
    return sorted((each for each in claims if each.judgement.fails), key=lambda each: each.fails_on_ours_only)


def _claim_counts(papers: list[PaperSummary]) -> ClaimCounts:
    judgements = [judgement for paper in papers for judgement in paper.judgements]
    return ClaimCounts(
        checked=len(judgements),
        failing_in_paper=sum(each.published.fails for each in judgements),
        failing_on_ours_only=sum(each.ours.fails and not each.published.fails for each in judgements),
        not_measured=sum(each.ours.verdict == NOT_MEASURED for each in judgements),
    )


def front_of(chapters: list[Chapter], papers: list[PaperSummary], store: StoreSummary, records: Records) -> Front:
    """The room goes to what was measured and the notices, then to the first answers, the figure and the rest."""
    sweeps = [chapter for chapter in chapters if chapter.kind == "sweep"]
    own = sweeps[0].point_ids if sweeps else frozenset()
    points = [record for point_id, record in records.by_id.items() if point_id in own or not sweeps]
    measured = summarize_sweep(points, _MAX_SCHEMES if sweeps or not papers else 0)
    notices = [replace(notice, text=cut(notice.text, _MAX_NOTICE)) for notice in store.notices(own)]
    found = findings(records) if any(chapter.kind == "choose" for chapter in chapters) else []
    peers = _peer_counts(chapters)

    room = _TWO_SCREENS - _opening_height(measured, bool(sweeps)) - _notices_height(notices) - _papers_height(papers)
    room -= (_HEADING + _LINE) * bool(found) + _LINE * bool(peers)

    figure = _first_figure(chapters, measured)
    figure_height = _figure_height(figure, room - _findings_height(found[:3]))
    room -= figure_height + _FIGURE_CAPTION if figure_height else _LINE * bool(figure)
    claims = _failing_claims(papers)
    shown, further_findings = _fitting(found, _findings_height, max(room // 2, room - _claims_height(claims)))
    room -= _findings_height(shown)
    counting_line = 0 if _claims_height(claims) <= room else _LINE + 7
    claims, further_claims = _fitting(claims, _claims_height, room - counting_line)
    by_question: dict[str, list[Finding]] = {}
    for finding in shown:
        by_question.setdefault(finding.question, []).append(finding)
    return Front(
        store=store,
        sweeps=sweeps,
        measured=measured,
        notices=notices,
        findings=by_question,
        further_findings=further_findings,
        figure=figure,
        figure_height=figure_height,
        peers=peers,
        papers=papers,
        claim_counts=_claim_counts(papers),
        claims=claims,
        further_claims=further_claims,
    )
