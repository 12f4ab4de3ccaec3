"""Systems of ten controllers each. Only the first, a CRM, is ever visited; the others have addresses under `.test`."""

import json

from tests.fixtures.model_server import click, done, navigate, type_into
from tests.fixtures.small_sites import SmallSite

PHONE = "555-0142"
VERBS = ["find", "list", "create", "update", "archive", "approve", "assign", "export", "merge", "count"]
NOUNS = ["contact", "invoice", "shipment", "ticket", "contract", "expense", "candidate", "asset", "meeting", "budget"]
_PAGE = "<!doctype html><title>{0}</title><nav><a href=/>Home</a> <a href=/contacts>Contacts</a></nav><h1>{0}</h1>{1}"
_SEARCH = "<form action=/results><label>Name <input name=name></label><button>Search</button></form>"
_ROW = "<tr><td>SKU-{0}<td>Widget number {0}<td>{1}<td>Shelf {2}<td><a href=/item/{0}>Open</a><td><button>Edit</button>"


def crm():
    rows = "".join(_ROW.format(row, row % 40, row % 9) for row in range(2000))
    head = "<thead><tr><th>SKU<th>Name<th>Quantity<th>Place<th>Page<th>Change</thead>"
    return SmallSite(
        {
            "/": _PAGE.format("Home", "<p>Welcome back."),
            "/contacts": _PAGE.format("Contacts", _SEARCH),
            "/results": lambda asked: _PAGE.format("Results", f"<a href=/contacts/1>{asked['name']} Birch</a>"),
            "/contacts/1": _PAGE.format("Ada Birch", f"<p>Telephone {PHONE}"),
            "/stock": _PAGE.format("Stock", f"<table border=1>{head}<tbody>{rows}</table>"),
            "/api/contact/find": lambda asked: [{"name": f"{asked['keyword']} Birch", "phone": PHONE}],
        }
    )


def five_steps(site):
    """Navigate, type, click, click, done. The answer is right only if the last page was reached."""

    def report(prompt):
        return done(PHONE if PHONE in prompt.page else "Not found")

    return [navigate(f"{site.url}/contacts"), type_into("Name", "Ada"), click("Search"), click("Ada Birch"), report]


def controllers(systems):
    """(key, system's number, noun, verb, description) for each."""
    for number in range(systems):
        noun = NOUNS[number % 10]
        for verb in VERBS:
            key = f"{noun}_{verb}_{number}"
            yield key, number, noun, verb, f"Only in system {number}. Lets a person {verb} {noun} records by keyword."


def origin(site, number):
    return f"http://system{number}.test" if number else site.url


def configuration(site, model, systems=10, all_in_one=False):
    """With `all_in_one`, every controller belongs to the CRM."""
    declared = {
        key: {
            "description": description,
            "examples": [f"{verb.capitalize()} the {noun} Elm", f"Please {verb} a {noun} for me"],
            "allowed_business_systems": [f"system{0 if all_in_one else number}"],
            "side_effects": "read_only" if verb in ("find", "list", "count") else "write_own",
            "parameters": {
                "type": "object",
                "properties": {"keyword": {"type": "string"}, "limit": {"type": "integer"}},
                "required": ["keyword"],
            },
            "http": {"path": f"/api/{noun}/{verb}", "query": {"keyword": "{keyword}"}},
            "requests": [],
        }
        for key, number, noun, verb, description in controllers(systems)
    }
    places = {
        f"system{number}": {"roles": ["staff"], "url_rules": [{"url": origin(site, number)}], "controllers": []}
        for number in range(1 if all_in_one else systems)
    }
    for key, controller in declared.items():
        places[controller["allowed_business_systems"][0]]["controllers"].append(key)
    for place in places.values():
        place["controllers"].append("browser_core")
    return json.dumps({"business_systems": places, "controllers": declared, "models": {"default": model}})
