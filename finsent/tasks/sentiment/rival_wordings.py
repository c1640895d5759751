"""Wordings for `rivals`. A slot is a company that fares well <+>, badly <-> or neither <=>.

Brackets hold choices, and may nest.
"""

_CASE = "(patent case|lawsuit|court battle|appeal|arbitration|trade secrets trial|legal dispute)"
_PRIZE = "(contract|order|tender|supply deal|account|licence|rights|mandate)"
_COURT = "(court|judge|appeals court|jury|tribunal|trade panel|regulator|patent office|watchdog)"
_TRY = "(bid|attempt|request|motion|plea|petition|push|effort|application|move)"
_REFUSES = "(rejects|denies|refuses|turns down|dismisses|throws out|rebuffs|quashes|blocks)"
_REFUSED = "(rejected|denied|refused|turned down|dismissed|thrown out|fails|falls flat|founders)"
_GRANTS = "(grants|allows|approves|backs|upholds|accepts)"
_GRANTED = "(granted|allowed|approved|upheld|succeeds|accepted)"
_STOP = "(block|halt|bar|ban|stop|outlaw|delay|seize)"
_ESCAPE = "(dismiss a lawsuit|overturn a fine|void a verdict|avoid a trial|lift a ban|end a probe)"
# Names that are no company's. Many are plain words, so that their place must tell.
_PRODUCT = (
    "(iPad|iPhone|Kindle|Xbox|PlayStation|Android|Windows|Pixel|Surface|Lumia|Xperia|Nexus|Chrome"
    "|Alexa|Siri|Prius|Corolla|Camry|Mustang|Silverado|Civic|Model 3|Dreamliner|A380|737 MAX"
    "|Lipitor|Humira|Keytruda|Plavix|Avastin|Ozempic|Zantac|Tylenol|Roundup|Marlboro|Oreo|Pampers"
    "|Fortnite|Photoshop|Snapdragon|Ryzen|Aurora|Falcon|Nimbus|Horizon|Comet|Vista|Nova|Zenith"
    "|Eclipse|Voyager|Spark|Orbit|Halo|Titan|Pulse|Breeze|Zelvora|Truvexa|Cardiza|Optima|Stratos)"
)
_GOODS = "(phones|tablets|chips|cars|devices|drug|software|sales|imports|shipments||)"
_PERSON = (
    "(Musk|Buffett|Dimon|Bezos|Zuckerberg|Cook|Nadella|Icahn|Ackman|Soros|Murdoch|Ghosn|Barra"
    "|Yellen|Powell|Draghi|Lagarde|Hartley|Okafor|Lindqvist|Moreau|Tanaka|Brennan|Castellano"
    "|Whitaker|Novak|Mehta|Kowalski|Fischer|Delgado|Anna Reyes|Peter Lang|Mary Osborne|Wei Chen)"
)
_PLACE = (
    "(Texas|Ohio|Quebec|Bavaria|Shanghai|Gujarat|Brazil|Nigeria|North America|Hong Kong|Leeds"
    "|Queensland|Alberta|Rotterdam|Gulf Coast|Permian|North Sea|Kazakhstan|Chile|Detroit)"
)
_BODY = "(FDA|SEC|FTC|FAA|FDIC|FCC|EU|Ofcom|Ofgem|FCA|CMA|Sebi|BaFin|EPA|Justice Department)"
_CONTESTS = (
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
    f"(In|After) a long {_CASE}, <+> (triumphs over|gets the better of|sees off) <->",
    f"(Victory|Win|Relief|Boost) for <+> (in|over) {_CASE} (with|against) <->",
    f"(Blow|Setback|Defeat|Bad day) for <-> (in|over) {_CASE} (with|against) <+>",
    f"{_COURT} (sides with|backs|clears|vindicates) <+> in (fight|row|feud|battle) with <->",
    f"{_COURT} (overturns|voids|reverses|wipes out) <->'s (win|award|victory) (over|against) <+>",
    f"{_COURT} (upholds|restores|confirms|doubles) <+>'s (win|award|victory) (over|against) <->",
    f"{_COURT} (invalidates|cancels|revokes) <-> patent (challenged by|in a win for) <+>",
    "<+> (did not infringe|did not copy|owes nothing for) <->'s (patents|designs|technology)",
    "<-> (barred|banned|blocked) from (selling|using|copying) <+>'s (designs|technology|brand)",
    "<+> (lures|wins over|woos|siphons|steals|draws) (clients|shoppers|viewers) (away |)from <->",
    "(Clients|Shoppers|Users|Advertisers|Investors) (leave|desert|quit|flee|ditch) <-> for <+>",
    "(Buyers|Airlines|Analysts|Funds|Drivers) (prefer|favour|pick|back) <+> (to|over|and not) <->",
    "(Switch|Rotate|Move money|Customers defect|Orders shift) (from|out of) <-> (to|into) <+>",
    "<+> (eats into|chips away at|erodes|dents|ends|breaks) <->'s (lead|dominance|monopoly|sales)",
    "<+> (widens|extends|stretches|keeps) (its |)(lead|edge|advantage) (over|on) <->",
    "<+> (crushes|trounces|routs|thrashes|dethrones|ousts|outguns|outdoes|bests|pips) <->",
    "<-> (crushed|trounced|dethroned|ousted|outbid|outsold|undercut|left behind|edged out) by <+>",
    "<-> (is no match for|cannot keep up with|fails to catch|slips behind|bows to|yields to) <+>",
    f"<-> (misses out|is passed over|is shut out|comes second) as <+> (lands|gets|takes) {_PRIZE}",
    f"{_PRIZE} (goes to|awarded to|handed to) <+>(, not| over| ahead of|, in a blow to) <->",
    "<->'s (recall|strike|scandal|shortage|exit|slip) (helps|lifts|is a gift to|aids) <+>",
    "<+>'s (success|growth|new range|price cuts|comeback) (hurts|hits|weighs on|threatens) <->",
    "<+> (grows|gains|expands|profits) at (<->'s expense|the expense of <->)",
    "<+> (is a better buy than|looks stronger than|is growing faster than|does better than) <->",
    "<-> (is a worse bet than|looks weaker than|is growing slower than|does worse than) <+>",
    "(Unlike|In contrast to) (<->, <+> (grows|makes money)|<+>, <-> (shrinks|loses money))",
)
# What is asked for matters less than who asked, and whether they got it.
_REQUESTS = (
    f"{_COURT} {_REFUSES} <->'s {_TRY} to {_STOP} <+>('s|) ({_PRODUCT}|) {_GOODS}",
    f"{_COURT} {_GRANTS} <+>'s {_TRY} to {_STOP} <->('s|) ({_PRODUCT}|) {_GOODS}",
    f"<->'s {_TRY} to {_STOP} (<+>'s|) {_PRODUCT} {_GOODS} {_REFUSED}",
    f"<+>'s {_TRY} to {_STOP} (<->'s|) {_PRODUCT} {_GOODS} {_GRANTED}",
    f"<-> (loses|fails in|is denied) {_TRY} (to {_STOP}|for a ban on) <+> {_GOODS}",
    f"<+> (wins|succeeds in|is granted) {_TRY} (to {_STOP}|for a ban on) <-> {_GOODS}",
    f"<->'s (appeal|complaint|claim|challenge|objection) (against <+>|over {_PRODUCT}|) {_REFUSED}",
    f"<+>'s (appeal|complaint|claim|challenge|objection) (against <->|over {_PRODUCT}|) {_GRANTED}",
    f"<+> (escapes|avoids|survives|dodges|beats) <->'s {_TRY} (for damages|for a ban|to sue)",
    f"<->('s {_TRY} to {_ESCAPE} {_REFUSED}| (loses|fails in) {_TRY} to {_ESCAPE})",
    f"<+>('s {_TRY} to {_ESCAPE} {_GRANTED}| (wins|succeeds in) {_TRY} to {_ESCAPE})",
    f"{_BODY} {_REFUSES} <->'s (application|request|plan) (for {_PRODUCT}|in {_PLACE})",
    f"{_BODY} {_GRANTS} <+>'s (application|request|plan) (for {_PRODUCT}|in {_PLACE})",
    f"({_PERSON}|Union|Investor|{_BODY})('s {_TRY} to sue <+> {_REFUSED}| loses case against <+>)",
    f"({_PERSON}|Union|Investor|{_BODY})('s {_TRY} to sue <-> {_GRANTED}| wins case against <->)",
)
_BYSTANDERS = (
    f"<+> (lifted|boosted|helped|buoyed) by (strong|record|brisk) {_PRODUCT} (sales|demand|orders)",
    f"<-> (recalls|halts|delays|pulls|suspends) (the|its|some|) {_PRODUCT} {_GOODS}",
    f"{_PRODUCT} (demand|sales|launch|success) (lifts|drives|powers|revives) <+>",
    f"{_PRODUCT} (flaw|slump|delay|lawsuits|ban) (hits|hurts|drags on|costs) <->",
    f"<+>'s {_PRODUCT} (outsells|beats|overtakes|tops) (<->'s|the) {_PRODUCT}",
    f"<=> (unveils|shows|renames|updates|plans a new) {_PRODUCT} (in {_PLACE}|this autumn|)",
    f"<=>('s| chief| boss| founder| chairman) {_PERSON} (to speak|visits|holds talks) in {_PLACE}",
    f"<=> (names|hires|appoints|picks) {_PERSON} (as finance chief|to its board|to run {_PLACE})",
    f"{_PERSON} (praises|is bullish on|sees a great year for|raises bet on) <+>",
    f"{_PERSON} (slams|sues|shorts|abruptly quits|is charged over fraud at) <->",
    f"{_BODY} (fines|probes|sues|censures) <-> (and {_PERSON}|over {_PRODUCT}|in {_PLACE})",
    f"<->'s {_PLACE} (plant|mine|pipeline|refinery) (shut by fire|hit by strike|loses permit)",
    f"<+>'s {_PLACE} (plant|mine|pipeline|business) (wins permit|lifts output|drives growth)",
)
GOOD = (
    "<+> (shares|stock|) (rises|gains|jumps|advances|rebounds|is up|higher|firm) (2%|6%||)",
    "<+> (profit|revenue|sales) (rises|grows|beats estimates|tops forecasts)",
    "<+> (upgraded|shines|impresses|booms|lifts guidance|wins an order|hits a new high)",
    "<+> (thrives|prospers|recovers|powers ahead|is hiring|sells out|adds customers|cheers)",
    "<+> (returns to profit|narrows its loss|raises its dividend|gets approval|is cleared)",
    "(relief|a boost|a win|record year|joy|strong quarter|upgrade) for <+>",
    "(bullish on|buy|accumulate|overweight|positive on|buying|good news for|gains for) <+>",
)
BAD = (
    "<-> (shares|stock|) (falls|drops|slides|declines|plunges|is down|lower|weak) (2%|6%||)",
    "<-> (profit|revenue|sales) (falls|shrinks|misses estimates|lags forecasts)",
    "<-> (downgraded|falters|suffers|flops|lowers guidance|is probed|hits a new low)",
    "<-> (stumbles|struggles|stalls|reels|cuts jobs|shuts plants|sheds customers|disappoints)",
    "<-> (swings to a loss|widens its loss|scraps its dividend|is refused approval|is fined)",
    "(pain|a blow|a defeat|dismal year|gloom|weak quarter|downgrade) for <->",
    "(bearish on|sell|exit|underweight|negative on|shorting|bad news for|losses for) <->",
)
# A share's move, which news of a rival explains.
_MOVES = (
    "<+> (shares|stock||) (up|rises|gains|climbs|rallies) (3%||) (after|as) <->('s|) "
    f"((suit|appeal|{_TRY} (for an injunction|to {_STOP} {_PRODUCT})) {_REFUSED}"
    f"|{_PRODUCT} (is recalled|fails a trial|is delayed|flops))",
    "<-> (shares|stock||) (down|falls|drops|sinks|slips) (3%||) (after|as) <+>('s|) "
    f"((suit|appeal|{_TRY} (for an injunction|to {_STOP} {_PRODUCT})) {_GRANTED}"
    f"|{_PRODUCT} (wins approval|passes a trial|takes the lead|sells out))",
)
EVENTS = (*_CONTESTS, *_REQUESTS, *_BYSTANDERS, *_MOVES)
