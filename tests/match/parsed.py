"""Parsed texts for the matcher's tests, which need no repository."""

from hashlib import sha256

from gitdocs.model.version import Version
from gitdocs.syntax.extract import extract
from gitdocs.syntax.registry import language_of

PRICE = """\
def price(item, rate):
    net = item.cost * (1 + item.margin)
    tax = round(net * rate.percent / 100, 2)
    shipping = carrier.quote(item.weight, item.origin)
    return net + tax + shipping
"""
REPORT = """\
def report(orders, stream):
    writer = csv.writer(stream, delimiter=";")
    for order in sorted(orders, key=by_date):
        writer.writerow([order.number, order.customer])
    stream.flush()
"""
LOGIN = """\
def login(user, password):
    digest = bcrypt.hashpw(password, user.salt)
    if not compare_digest(digest, user.stored):
        raise Denied(user.name)
    return sessions.open(user)
"""


def parsed(path, text):
    source = text.encode()
    outline, _ = extract(language_of(path), source, path)
    return Version(path, sha256(source).hexdigest(), outline, lambda _: source)


def module(*functions):
    return "\n\n".join(functions)


def invented_body(random):
    """Return the lines of a function's body, in words that no other body has."""
    words = ["".join(random.choices("bcdfgklmpqrstvwxz", k=8)) for _ in range(18)]
    return [f"    {words[at]} = {words[at + 1]}({words[at + 2]})\n" for at in range(0, len(words), 3)]


def function(name, body):
    return f"def {name}():\n{''.join(body)}"
