"""Model-written practice sentences for phrasings that the corpora hold too few of.

A template's label is the product of its signed slots: costs (-) falling (-) is positive.
"""

import random
import re

from finsent.tasks.sentiment import LABELS

# Each signed slot has its alternatives for +1, then for -1.
_SIGNED = {
    "quantity": (
        "profit|net profit|operating profit|pretax profit|net income|earnings|revenue|revenues"
        "|sales|net sales|turnover|EPS|earnings per share|EBITDA|operating margin|gross margin"
        "|margins|orders|order intake|bookings|market share|free cash flow|cash flow|deliveries"
        "|shipments|exports|output|demand|subscribers|deposits|same-store sales|backlog|traffic"
        "|passenger numbers|fee income|return on equity|occupancy|production|{period} profit"
        "|{period} revenue|{period} sales|{period} earnings",
        "loss|net loss|operating loss|pretax loss|losses|{period} loss|costs|operating costs"
        "|expenses|operating expenses|input costs|fuel costs|labour costs|raw material costs"
        "|interest expense|borrowing costs|funding costs|debt|net debt|total debt|debt load"
        "|liabilities|leverage|defaults|loan defaults|default rate|delinquencies|bad loans"
        "|non-performing loans|loan losses|credit losses|charge-offs|provisions|write-downs"
        "|impairments|churn|cancellations|complaints|cash burn|deficit|arrears|overheads",
    ),
    "macro": (
        "GDP|retail sales|factory output|consumer confidence|home sales|exports|hiring"
        "|employment|business sentiment|industrial production|car sales|economic growth",
        "unemployment|jobless claims|the jobless rate|bankruptcies|insolvencies|foreclosures"
        "|layoffs|corporate defaults|the trade deficit|the budget deficit|household debt"
        "|mortgage defaults|recession fears|recession risk|bad debts|credit card delinquencies",
    ),
    "loss": ("", "loss|net loss|{period} loss|operating loss|losses|deficit|pre-tax loss"),
    "moved": (
        "rose|increased|grew|climbed|jumped|surged|soared|rises|rise|grows|jumps|climbs|surges"
        "|increases|went up|is up|up|edged up|has risen|were higher|advanced|soars|spiked|swelled",
        "fell|decreased|declined|dropped|slid|plunged|shrank|falls|fall|drops|declines|slips|eased"
        "|decreases|went down|is down|down|edged down|has fallen|were lower|tumbled|dips|sank",
    ),
    "widened": (
        "widens|widened|deepens|deepened|doubles|doubled|balloons|grows|expands|mounts|tripled",
        "narrows|narrowed|shrinks|shrank|halves|halved|eases|contracts|lessens|was reduced",
    ),
    "higher": (
        "higher|rising|increased|growing|a rise in|a jump in|an increase in|a surge in|record",
        "lower|falling|reduced|declining|a fall in|a drop in|a decrease in|a decline in|shrinking",
    ),
    "wider": ("wider|bigger|larger|deeper|steeper", "narrower|smaller|reduced|slimmer"),
    "move": ("rise|grow|increase|climb|go up", "fall|decline|drop|decrease|shrink|go down"),
    "trims": ("widens|doubles|deepens|extends", "narrows|trims|cuts|pares|reduces|halves"),
    "burden": ("", "debt|costs|expenses|net debt|borrowings|its debt pile|bad loans|overheads"),
    "piles": ("increases|piles on|runs up|racks up", "cuts|reduces|lowers|slashes|pays down|trims"),
    "beats": (
        "beats|beat|tops|topped|exceeds|exceeded|surpasses|surpassed|comes in above|ahead of"
        "|was better than|smashes|came in ahead of|above|outstrips",
        "misses|missed|trails|lags|falls short of|fell short of|comes in below|undershoots"
        "|was worse than|disappoints|came in under|below|short of|lagged",
    ),
    "beat": ("beat|meet|reach|achieve|top|hit|exceed", "miss|fall short of"),
    "raises": (
        "raises|raised|lifts|lifted|boosts|hikes|ups|increases|bumps up|upgrades",
        "cuts|cut|lowers|lowered|slashes|trims|reduces|chops|scales back|downgrades",
    ),
    "raised": ("raised|lifted|boosted|increased|hiked", "cut|lowered|slashed|trimmed|reduced"),
    "upgrades": (
        "upgrades {firm} to {buy}|upgrades {firm}|raises {firm} to {buy} from {hold}"
        "|upgrades {firm} to {hold} from {sell}|starts {firm} at {buy}|turns bullish on {firm}",
        "downgrades {firm} to {sell}|downgrades {firm}|cuts {firm} to {hold} from {buy}"
        "|downgrades {firm} to {hold} from {buy}|starts {firm} at {sell}|turns bearish on {firm}",
    ),
    "upgraded": (
        "upgraded|upgraded to {buy}|raised to {buy} from {hold}|upgraded to {hold} from {sell}",
        "downgraded|downgraded to {sell}|cut to {hold} from {buy}|downgraded to {hold}|cut to junk",
    ),
    "event": (
        "win the contract|get approval|secure funding|return to profit|recover|improve margins"
        "|pay a dividend|reach a deal|renew its licence|make a profit|attract buyers|break even",
        "cut jobs|default|cut its dividend|file for bankruptcy|close the plant|face charges"
        "|be fined|lose the contract|make a loss|be delisted|need a bailout"
        "|breach its covenants|lay off staff",
    ),
    "state": (
        "profitable|growing|improving|recovering|on track|strong|good|successful|viable|solvent",
        "in trouble|losing money|at risk|in default|weak|bad|struggling|under investigation",
    ),
    "thing": (
        "growth|recovery|improvement|profit|progress|rebound|upside|demand",
        "losses|slowdown|layoffs|damage|wrongdoing|defaults|disruption|weakness|job cuts",
    ),
    "not": ("", "did not|didn't|will not|won't|does not|is not expected to|is unlikely to"),
    "fails": ("manages to|is set to|is on course to", "fails to|failed to|is unable to|cannot"),
    "is": ("is|remains|is now", "is not|isn't|is no longer|was not|was never"),
    "sees": ("sees|expects|reports|finds signs of", "sees no|expects no|reports no|rules out"),
    "swing": (
        "swings to a profit|returns to profit|moves into the black|turns a loss into a profit",
        "swings to a loss|slips into the red|falls to a loss|turns a profit into a loss",
    ),
}
_PLAIN = {
    "period": "Q1|Q2|Q3|Q4|first-quarter|third-quarter|quarterly|annual|full-year|half-year|H1",
    "result": "{period} profit|earnings|revenue|{period} sales|results|EPS|{period} results|EBITDA",
    "estimates": "estimates|expectations|forecasts|consensus|analyst estimates|Street view"
    "|guidance",
    "outlook": "guidance|outlook|full-year forecast|profit forecast|sales outlook|dividend|payout",
    "target": "price target|target price|target|PT|price objective|stock price target",
    "buy": "buy|outperform|overweight|strong buy",
    "hold": "hold|neutral|equal weight|market perform",
    "sell": "sell|underperform|underweight",
    "broker": "{name} Securities|{name} Capital|Goldman|Morgan Stanley|UBS|Citi|Jefferies|Analyst",
    "firm": "{name}|{name}|{name} {trade}|{name} {trade}|{name} Inc|{name} Oyj|$ABC - {name}",
    "trade": "Group|Bank|Energy|Foods|Motors|Steel|Pharma|Systems|Holdings|Airlines|Retail|Mining",
    "size": "|||{n}%|by {n}%|{n} percent|sharply|slightly|to {money}|{n}% to {money}|again",
    "when": "|||in {year}|in the quarter|last year|in {month}|this year|year-on-year|in the period",
    "money": "${n} million|EUR {n} mn|Rs {n} crore|${n}M|£{n}m|${n} billion|{n} mln euros",
    "month": "January|February|March|April|June|July|August|September|October|November",
    "was": "was|totalled|amounted to|stood at|came to|came in at|of|at|were|reached",
    "versus": ", compared with| compared to| versus| vs| against|, against| from|, vs.",
    "earlier": "a year earlier|a year ago|last year|in {year}|in the prior quarter|previously|",
    "reports": "reports|posts|reported|books|announces|sees|flags|expects|records",
    "notice": (
        "to report {period} results on {month} {day}|schedules {period} earnings call"
        "|will hold its annual general meeting on {month} {day}|to present at investor conference"
        "|publishes its annual report|files form 10-K|announces date of {period} earnings release"
        "|names new company secretary|appoints auditor|declares regular quarterly dividend"
        "|is headquartered in {name}|employs about {day}00 people|changes its registered address"
        "|board to meet on {month} {day}|{period} earnings call transcript|sets record date"
        "|will webcast its capital markets day|releases its financial calendar for {year}"
        "|notification of voting rights|shares are listed on the main exchange|to rename unit"
        "|makes parts for the {trade} sector|to discuss profit and loss figures on {month} {day}"
        "|did not comment|did not disclose the terms|elects board members|updates its website"
    ),
}
_TEMPLATES = (
    "{firm} {quantity} {moved} {size} {when}",
    "{firm} {quantity} {moved} {size} {when}",
    "{quantity} at {firm} {moved} {size}",
    "{firm} said its {quantity} {moved} {size} {when}",
    "{macro} {moved} {size} {when}",
    "{firm} {reports} {higher} {quantity} {when}",
    "{firm} expects {quantity} to {move} {when}",
    "{firm} {loss} {widened} {size} {when}",
    "{firm} {reports} {wider} {loss} {when}",
    "{firm} {trims} {loss} {when}",
    "{firm} {piles} {burden} {when}",
    "{firm} {result} {beats} {estimates}",
    "{firm} {raises} {outlook}",
    "{broker} {raises} {firm} {target}",
    "{firm} {target} {raised} at {broker}",
    "{firm} {target} {raised} to ${new} from ${old}",
    "{broker} {upgrades}",
    "{firm} {upgraded} by {broker}",
    "{firm} {swing} {when}",
    "{firm} {quantity} {not} {move} {when}",
    "{firm} {not} {beat} {estimates}",
    "{firm} {not} {event}",
    "{firm} {fails} {beat} {estimates}",
    "{firm} will {event}",
    "{firm} {is} {state}",
    "{firm} {sees} {thing} {when}",
    "{firm} {quantity} {was} {comparison} {earlier}",
    "{quantity} {was} {comparison} {earlier}",
    "{firm} {reports} {quantity} of {comparison} {earlier}",
    *["{firm} {notice}"] * 5,
)
_CLAUSES = (
    "{quantity} {moved} {size}",
    "{quantity} {moved}",
    "{quantity} {moved}",
    "the {quantity} {moved} to ${new} from ${old}",
    "its {loss} {widened}",
    "it {raises} its {outlook}",
)
_JOINS = ("{0} as {1}", "{0}, and {1}", "{0}; {1}", "{0} after {1}", "{1}, and {0}", "{0} and {1}")
_TWO_CLAUSES = 0.3
_SYLLABLES = "al bar cor den el fin gal hol in jor kel lum mar nor os pra ren sol tur ver".split()
_UNITS = ("${} million", "EUR {} mn", "Rs {} crore", "${}", "{} million euros", "£{}m", "${}B")
_SLOT = re.compile(r"\{(\w+)\}")


class _Sentence:
    def __init__(self, rng: random.Random, template: str) -> None:
        self.rng = rng
        self.sign = 0 if "{notice}" in template else 1
        self.last_sign = 1
        self.base = rng.randint(12, 400)
        self.text = " ".join(self._expand(template).split())

    def _expand(self, template: str) -> str:
        return _SLOT.sub(lambda slot: self._expand(self._fill(slot[1])), template)

    def _signed(self, signs: list[int]) -> int:
        self.last_sign = self.rng.choice(signs)
        self.sign *= self.last_sign
        return self.last_sign

    def _fill(self, slot: str) -> str:
        rng = self.rng
        if slot in _PLAIN:
            return rng.choice(_PLAIN[slot].split("|"))
        if slot in _SIGNED:
            sides = dict(zip((1, -1), _SIGNED[slot], strict=True))
            return rng.choice(sides[self._signed([s for s in sides if sides[s]])].split("|"))
        if slot == "comparison":
            unit, factor = rng.choice(_UNITS), rng.uniform(1.05, 2) ** self._signed([1, -1])
            new, old = (unit.format(round(self.base * f / 10, 2)) for f in (factor, 1))
            return f"{new}{{versus}} {old}"
        return {
            "name": "".join(rng.sample(_SYLLABLES, rng.randint(2, 3))).title(),
            "n": f"{rng.randint(1, 60)}{rng.choice(['', '', '.4', '.7'])}",
            "day": str(rng.randint(1, 28)),
            "year": str(rng.randint(2008, 2026)),
            "old": str(self.base),
            "new": str(self.base + self.last_sign * rng.randint(1, 10)),
        }[slot]


def _example(rng: random.Random) -> tuple[str, int]:
    first = _Sentence(rng, rng.choice(_TEMPLATES))
    if not first.sign or rng.random() > _TWO_CLAUSES:
        return first.text, first.sign
    if rng.random() < 0.4:
        first = _Sentence(rng, rng.choice(_CLAUSES))
    # Two bad things are bad: without these, a model multiplies signs across clauses too.
    while (second := _Sentence(rng, rng.choice(_CLAUSES))).sign != first.sign:
        pass
    return rng.choice(_JOINS).format(first.text, second.text), first.sign


def from_templates(count: int, seed: int) -> tuple[list[str], list[str]]:
    """That many texts, and their labels."""
    rng = random.Random(seed)
    examples = [_example(rng) for _ in range(count)]
    return [text for text, _ in examples], [LABELS[sign + 1] for _, sign in examples]
