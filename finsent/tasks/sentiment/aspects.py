"""What a text is about: level 2 of FiQA's aspects, in the order of the transformer's head."""

NO_ASPECT = "none"
ASPECTS = (
    "Appointment", "Buyside", "Central Banks", "Company Communication", "Conditions", "Coverage",
    "Currency", "Dividend Policy", "Financial", "Fundamentals", "IPO", "Insider Activity", "Legal",
    "M&A", "Market", "Options", "Price Action", "Regulatory", "Reputation", "Risks", "Rumors",
    "Sales", "Signal", "Strategy", "Technical Analysis", "Trade", NO_ASPECT,
)  # fmt: skip
