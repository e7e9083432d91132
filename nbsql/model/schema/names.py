"""What a column's name says of its values."""

import re

_KEY = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key)$|^id[\W_]|^(index|rowid|row.?(number|names?)|unnamed.*)$)"
    r"|[a-z](Id|ID)$"
)

# These are searched for in a name's words, in lower case with one space between them.
_CODE = re.compile(
    r"((?<!of )\bcode|\b(zip|post|postal|pin|bar|area|product|item|country|dept)code"
    r"|\b(zip|postal|plz|cep|postleitzahl|cd|sku|ean|upc|isbn|fips|naics|mcc|icd))$"
    r"|^(cod|code postal|c[oó]digo|codice)\b"
)
_SERIAL = re.compile(
    r"(\b(no|nr|nbr|num|serial|seq|sequence|ref)|number|nummer|#)$"
    r"|^(invoice|ticket|order|receipt|record|row|case|obs)$"
)
_DATE_WORD = "date|datetime|timestamp|dt|dob|birthday|datum|fecha"
_DATE = re.compile(
    rf"^({_DATE_WORD})\b|(?<!to )\b({_DATE_WORD}|date time)$|datum$|^data d[aeio]\b|^day$"
    r"|(birth|start|end|order|ship|due|hire|join|signup|invoice|sale|purchase|open|close)date$"
    r"|ed (at|on)$|\b((member|customer) since|valid (from|to|until)|deadline|expiry|expires)$"
    r"|^(first |last )?(created|updated|modified|opened|closed|joined|hired|born|died|started|ended"
    r"|registered|enrolled|admitted|discharged|signed( ?up)?|sign ?up|log ?in|seen)$"
)
_YEAR = re.compile(r"\b(year|yr|ano|año|année|jahr)\b")


def named_like_a_key(name: str) -> bool:
    return bool(_KEY.search(name.strip()))


def named_like_a_code(name: str) -> bool:
    return bool(_CODE.search(_words(name)))


def named_like_a_serial(name: str) -> bool:
    """A weak sign, since `children_no` is a count."""
    return bool(_SERIAL.search(_words(name)))


def named_like_a_date(name: str) -> bool:
    return bool(_DATE.search(_words(name)))


def named_like_a_year(name: str) -> bool:
    return bool(_YEAR.search(_words(name)))


def _words(name: str) -> str:
    parted = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+|#", parted)).lower()
