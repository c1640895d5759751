"""Model-written headlines whose two companies fare differently, which real data has too few of."""

import random
import re
from collections.abc import Sequence

from finsent.tasks.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from finsent.text.tokens import Span

# A company's slot says how it fares.
_ROLES = {"+": POSITIVE, "=": NEUTRAL, "-": NEGATIVE}
_CASE = "(patent case|lawsuit|court battle|appeal|arbitration|trade secrets trial|legal dispute)"
_PRIZE = "(contract|order|tender|supply deal|account|licence|rights|mandate)"
_TEMPLATES = (
    f"<+> (wins|prevails in|scores a win in|claims victory in) {_CASE} (against|with|over) <->",
    f"<-> (loses|is defeated in|suffers setback in) {_CASE} (against|with|brought by) <+>",
    "<-> (ordered to|must|told to|is to) pay <+> (damages|$90 million|royalties|compensation)",
    "<+> (awarded|wins|gets) (damages|$25 million|an injunction|a sales ban) (from|against) <->",
    "(Court|Judge|Tribunal|Panel) (rules for|finds for|rules in favour of) <+> (against|over) <->",
    "(Court|Judge|Tribunal) (rules against|finds against) <-> in <+> (case|dispute|suit)",
    "(Court|Judge) (dismisses|throws out|rejects|tosses) <->'s (suit|claim|case) against <+>",
    "<-> (infringed|violated|copied) <+>('s|) (patents|designs), (jury finds|court says)",
    "<+> (defeats|fends off|beats back) <->'s (lawsuit|challenge|patent claim)",
    f"<+> (beats|edges out|outbids|trumps|defeats) <-> (to|for|to win) (a big|the|key) {_PRIZE}",
    f"<-> loses (a big|the|key|its) {_PRIZE} to <+>",
    f"<+> (snatches|takes|wrests|grabs|poaches) (market share|customers|{_PRIZE}) from <->",
    "<-> (loses|cedes|is losing|gives up) (market share|ground|top spot|users|its crown) to <+>",
    "<+> (overtakes|surpasses|unseats|leapfrogs|topples|passes) <-> (as market leader|in sales|)",
    "<-> (overtaken|beaten|surpassed|outpaced|eclipsed) by <+> (in China|in sales|last year|)",
    "<+> (outperforms|outpaces|outshines|outsells|gains on|pulls ahead of) <-> (again|this year|)",
    "<-> (lags|trails|falls behind|underperforms|struggles against) <+> (again|in Asia|)",
    "<=> (drops|dumps|replaces|abandons) <-> (for|in favour of|and switches to) <+>",
    "<=> (chooses|selects|favours|opts for) <+> (instead of|rather than|, snubbing) <->",
    "<+> (to replace|replaces|displaces) <-> (in the index|as main supplier|in the Dow)",
    "<+> (benefits|gains|gets a boost|cashes in) (from|on) <->'s (woes|outage|troubles|delays)",
    "<-> (hurt|squeezed|hit|battered) by (competition from|the success of|the rise of) <+>",
    "<=> (upgrades|raises|turns bullish on|recommends) <+>",
    "<=> (downgrades|cuts|turns bearish on|warns on) <->",
    "<-> (to miss estimates|faces a hard year|is overvalued)(, says|:) <=>",
    "<+> (to beat estimates|has room to rise|is a top pick)(, says|:) <=>",
    "<=> (sues|files suit against|accuses) <-> (over patents|over fraud|over unpaid fees)",
    "<-> (sued|accused of theft) by <=>",
    "<=> (to buy|bids for|makes an offer for|agrees to acquire) <+> (for $3 billion|at a premium)",
)
_GOOD = (
    "<+> (shares|stock|) (rises|gains|jumps|advances|rebounds|is up|higher|firm) (2%|6%||)",
    "<+> (profit|revenue|sales) (rises|grows|beats estimates|tops forecasts)",
    "<+> (upgraded|shines|impresses|booms|lifts guidance|wins an order|hits a new high)",
    "(bullish on|buy|accumulate|overweight|positive on|buying|good news for|gains for) <+>",
)
_BAD = (
    "<-> (shares|stock|) (falls|drops|slides|declines|plunges|is down|lower|weak) (2%|6%||)",
    "<-> (profit|revenue|sales) (falls|shrinks|misses estimates|lags forecasts)",
    "<-> (downgraded|falters|suffers|flops|lowers guidance|is probed|hits a new low)",
    "(bearish on|sell|exit|underweight|negative on|shorting|bad news for|losses for) <->",
)
_JOINS = "{}(,|;| while| but| as|, and|, whereas|. Meanwhile,) {}"
_TWO_CLAUSES = 0.35
_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"<([-=+])>")


def _template(rng: random.Random) -> str:
    template = rng.choice(_TEMPLATES)
    if rng.random() < _TWO_CLAUSES:
        # One time in three, both clauses point the same way.
        template = _JOINS.format(*map(rng.choice, rng.sample([_GOOD, _BAD] * 2, 2)))
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), template)
    return " ".join(template.split())


def headline(names: Sequence[str], rng: random.Random) -> tuple[str, dict[Span, str]]:
    """A text about some of the `names`, and the label of each company in it."""
    text, *rest = _SLOT.split(_template(rng))
    labels = {}
    for role, following in zip(rest[::2], rest[1::2], strict=True):
        name = rng.choice(names)
        labels[len(text), len(text) + len(name)] = _ROLES[role]
        text += name + following
    return text, labels
