"""Secrets of many shapes. They are put together at run time, so that no scanner finds one in this repository."""

import base64
import json
import random
import string

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"


def shapes(seed=0):
    """By name: a text, and the part of it that must go."""
    chance = random.Random(seed)

    def some(length, letters=ALNUM):
        return "".join(chance.choices(letters, k=length))

    def encoded(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    def edge(word, kind):
        return f"-----{word} {kind}PRIVATE" + " KEY-----"

    def weak():
        return some(7, string.ascii_lowercase) + some(2, string.digits)

    key = "\n".join(some(64, ALNUM + "+/") for _ in range(6))
    digits = string.digits
    tokens = {
        "GitHub classic": "ghp" + "_" + some(36),
        "GitHub OAuth": "gho" + "_" + some(36),
        "GitHub fine-grained": "github" + f"_pat_{some(22)}_{some(59)}",
        "GitLab": "glpat" + "-" + some(20),
        "AWS key id": "AK" + "IA" + some(16, UPPER),
        "AWS session key id": "AS" + "IA" + some(16, UPPER),
        "Slack bot": "xox" + f"b-{some(12, digits)}-{some(12, digits)}-{some(24)}",
        "Slack app": "xapp" + f"-1-A{some(10, UPPER)}-{some(13, digits)}-{some(64, HEX)}",
        "OpenAI": "sk" + f"-proj-{some(74)}T3Blbk" + f"FJ{some(74)}",
        "OpenAI legacy": "sk" + "-" + some(48),
        "Anthropic": "sk" + f"-ant-api03-{some(93)}AA",
        "Stripe": "sk" + "_live_" + some(24),
        "Stripe webhook": "whsec" + "_" + some(32),
        "Google API": "AI" + "za" + some(35),
        "Google OAuth": "ya29" + "." + some(100),
        "npm": "npm" + "_" + some(36),
        "PyPI": "pypi" + "-AgEIcHlwaS5vcmc" + some(80),
        "Hugging Face": "hf" + "_" + some(34, string.ascii_letters),
        "SendGrid": "SG" + f".{some(22)}.{some(43)}",
        "Shopify": "shpat" + "_" + some(32, HEX),
        "DigitalOcean": "dop" + "_v1_" + some(64, HEX),
        "Vault": "hvs" + "." + some(95),
        "Databricks": "dapi" + some(32, HEX),
        "Linear": "lin" + "_api_" + some(40),
        "Postman": "PMAK" + f"-{some(24, HEX)}-{some(34, HEX)}",
        "Doppler": "dp" + ".pt." + some(43),
        "Grafana": "glsa" + f"_{some(32)}_{some(8, HEX)}",
        "Pulumi": "pul" + "-" + some(40, HEX),
        "age": "AGE-SECRET" + "-KEY-1" + some(58, UPPER),
        "JWT": f"{encoded({'alg': 'HS256', 'typ': 'JWT'})}.{encoded({'sub': some(12)})}.{some(43)}",
    }
    in_context = {
        "Slack webhook": ("https://hooks.slack" + f".com/services/T{some(8, UPPER)}/B{some(8, UPPER)}/@@", some(24)),
        "AWS secret": ("aws_secret_access_key = @@", some(40, ALNUM + "+/")),
        "Azure storage": ("AccountName=shop;AccountKey=@@;EndpointSuffix=example.com", some(86, ALNUM + "+/") + "=="),
        "signed URL": ("https://example.com/a?sv=2&sig=@@", some(43) + "%3D"),
        "database URL": ("postgres://shop:@@@db.example.com/shop", weak()),
        "URL without a user": ("redis://:@@@localhost:6379", weak()),
        "Bearer": ("send Bearer @@ with it", some(32)),
        "Basic": ("Authorization: Basic @@", base64.b64encode(f"shop:{weak()}".encode()).decode()),
        "API key header": ("curl -H 'X-Api-Key: @@' example.com", some(32, HEX)),
        "cookie": ("Cookie: theme=dark; sessionid=@@", some(32)),
        "password=": ("password=@@", weak()),
        "password= of letters": ("run it with password=@@ please", some(9, string.ascii_lowercase)),
        "password with signs": ("DB_PASSWORD=@@", f"{some(4)}!{some(3)}#${some(3)}"),
        "api_key=": ("GET /v1?api_key=@@&page=2", some(24)),
        "token=": ("token=@@", weak()),
        "exported variable": ("export MAPS_KEY=@@", some(32, HEX)),
        "JSON": ('{"client_secret": "@@"}', some(20)),
        "JSON in JSON": ('"{\\"password\\":\\"@@\\"}"', weak()),
        "YAML": ("db:\n  password: @@\n  port: 5432", some(9, string.ascii_lowercase)),
        "INI": ("[client]\npassword = @@\n", weak()),
        "XML": ("<password>@@</password>", weak()),
        "Python": ("app.config['SECRET_KEY'] = '@@'", some(50, ALNUM + "!#$%^&*(-_=+)")),
        "TypeScript": ('const apiKey: string = "@@";', some(18)),
        "passphrase": ('passphrase: "@@"', " ".join(some(5, string.ascii_lowercase) for _ in range(4))),
        "prose": ("The password is @@.", weak()),
        "prose with a subject": ("The password for the staging database is @@ now", weak()),
        "Markdown": ("**Password:** `@@`", weak()),
        "option": ("deploy --token @@ --yes", weak()),
        "curl": ("curl -s -u shop:@@ example.com", weak()),
        "mysql": ("mysql -u root -p@@ shop", weak()),
        "SQL": ("CREATE USER shop WITH PASSWORD '@@';", weak()),
        "PEM key": (f"{edge('BEGIN', 'RSA ')}\n@@\n{edge('END', 'RSA ')}", key),
        "PEM key in JSON": (f'"{edge("BEGIN", "")}\\n@@\\n{edge("END", "")}\\n"', key.replace("\n", "\\n")),
        "PEM key without its end": (f"{edge('BEGIN', 'OPENSSH ')}\n@@", key[:140]),
        "PEM key without its start": (f"@@\n{edge('END', 'EC ')}", key),
    }
    found = {name: (f"Try `{token}` and tell me.", token) for name, token in tokens.items()}
    return found | {name: (text.replace("@@", secret, 1), secret) for name, (text, secret) in in_context.items()}


def token(seed=0):
    return shapes(seed)["GitHub classic"][1]


def survives(secret, text):
    """Whether any eight characters of it in a row do."""
    return any(secret[at : at + 8] in text for at in range(max(1, len(secret) - 7)))
