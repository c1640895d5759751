"""The verbs of financial news in their forms, and the small words that tell a verb from a noun."""

import re
from typing import Literal, NamedTuple

Form = Literal["base", "present", "past", "participle"]


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# These need no object, so their past tense is not mistaken for a headline's passive.
MOVING = word_set(
    "accelerate advance climb collapse decline decrease deepen deteriorate dip dive double drop "
    "ease edge expand fall gain grow improve inch increase jump narrow plummet plunge rally "
    "rebound recover retreat rise shrink sink slide slip slow slump soar spike stall strengthen "
    "stumble surge swell triple tumble weaken widen worsen"
)
# Headlines use these as nouns so often that they count as verbs only straight after a name or
# a pronoun, or before an object.
ALSO_NOUNS = word_set(
    "aim back ban bet bid block boost call challenge charge claim cut delay demand downgrade exit "
    "eye face file fine forecast hike hope issue launch lead move name need offer pick plan post "
    "probe recall report return review rule sign start step strike target test upgrade vote"
)
ALSO_ADJECTIVES = word_set("clear close complete double lower narrow near open secure slow top")
REPORTING = word_set("say think believe")
_OTHERS = word_set(
    "abandon accept accuse achieve acquire add admit affirm agree allow announce appear appoint "
    "approve ask avoid beat become begin believe blame break bring build buy cancel clear close "
    "come complete confirm consider continue create declare defend deliver deny disappoint dismiss "
    "drag drive earn end enter exceed expect explore extend fail feel find finish fire generate "
    "get give go halt halve help hire hit hold hurt introduce invest join keep lag leave lift look "
    "loosen lose lower maintain make meet miss mull near open outperform pay predict prepare "
    "propose pull push put quit raise reach reaffirm receive reduce reiterate reject remain "
    "replace resign restore resume reveal say scrap secure see seek sell send set settle show shut "
    "slash stay stop struggle sue suffer suspend take tap tell think threaten tighten top trim try "
    "turn underperform unveil urge use vow want warn weigh win withdraw"
)
_IRREGULAR = {
    base: (past, participle)
    for base, past, participle in map(
        str.split,
        "beat beat beaten, become became become, begin began begun, bet bet bet, bid bid bid, "
        "break broke broken, bring brought brought, build built built, buy bought bought, "
        "come came come, cut cut cut, drive drove driven, fall fell fallen, feel felt felt, "
        "find found found, forecast forecast forecast, get got got, give gave given, go went gone, "
        "grow grew grown, hit hit hit, hold held held, hurt hurt hurt, keep kept kept, "
        "lead led led, leave left left, lose lost lost, make made made, meet met met, "
        "pay paid paid, put put put, quit quit quit, rise rose risen, say said said, see saw seen, "
        "seek sought sought, sell sold sold, send sent sent, set set set, show showed shown, "
        "shrink shrank shrunk, shut shut shut, sink sank sunk, slide slid slid, "
        "strike struck struck, take took taken, tell told told, think thought thought, "
        "win won won, withdraw withdrew withdrawn".split(","),
    )
}
_DOUBLING = word_set("admit ban dip drag drop lag plan scrap slip step stop tap top trim")

MODALS = word_set("will would can could may might should must")
BE = word_set("is are was were am")
HAVE = word_set("has have had")
DO = word_set("does do did")
AUXILIARIES = MODALS | BE | HAVE | DO
PRONOUNS = word_set("i we you they he she it")
DETERMINERS = word_set("a an the its their our his her my your this these those some another any")
PREPOSITIONS = word_set(
    "about above after against ahead amid among as at before behind below between by despite "
    "during for from in into of off on over since than through to toward towards under with without"
)
PARTICLES = word_set("up down out off back away short apart flat")
ADVERBS = word_set("also still now just already again further")


class Inflection(NamedTuple):
    base: str
    forms: frozenset[Form]


def inflected(base: str, form: Form) -> str:
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", base)
    if form == "base":
        return base
    if form == "present":
        return stem + ("es" if stem.endswith(("s", "sh", "ch", "x", "o")) else "s")
    if base in _IRREGULAR:
        return _IRREGULAR[base][form == "participle"]
    return (base + base[-1] if base in _DOUBLING else stem.removesuffix("e")) + "ed"


def _inflections() -> dict[str, Inflection]:
    forms: tuple[Form, ...] = ("base", "present", "past", "participle")
    table = {}
    for base in MOVING | ALSO_NOUNS | _OTHERS:
        for spelling in {inflected(base, form) for form in forms}:
            own = frozenset(form for form in forms if inflected(base, form) == spelling)
            table[spelling] = Inflection(base, own)
    return table


VERBS = _inflections()
