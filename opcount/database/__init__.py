"""Performance databases: find one, load it, and ask it what terms cost."""

from opcount.database.catalogue import unpriced_error
from opcount.database.find import Location, bundled_names, find
from opcount.database.inline import Inlines, inline_values
from opcount.database.load import Database
from opcount.database.metadata import Metadata
from opcount.database.pricing import Price
from opcount.database.settings import PriceSettings, is_price

__all__ = [
    "Database",
    "Inlines",
    "Location",
    "Metadata",
    "Price",
    "PriceSettings",
    "bundled_names",
    "find",
    "inline_values",
    "is_price",
    "unpriced_error",
]
