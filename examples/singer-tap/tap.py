"""An incremental Singer tap for an OData list of orders, with the standard library only.

In this folder: syncproof check
"""
import argparse
import json
import urllib.parse
import urllib.request
from pathlib import Path

SCHEMA = {
    "type": "object",
    "properties": {"id": {"type": "integer"}, "modified": {"type": "string", "format": "date-time"}},
    "additionalProperties": True,
}


def emit(**message):
    print(json.dumps(message), flush=True)


def pages(config, since):
    """Any failure raises, so the tap exits non-zero and its scheduler starts it again from the last STATE."""
    query = {"$orderby": "modified", "$top": 100}
    if since:
        # "ge", not "gt": more orders may share the bookmark's time than the last page held.
        query["$filter"] = f"modified ge {since}"
    url = f"{config['api_url']}/Orders?{urllib.parse.urlencode(query, quote_via=urllib.parse.quote)}"
    while url:
        request = urllib.request.Request(url, headers={"Authorization": f"Bearer {config['token']}"})
        with urllib.request.urlopen(request, timeout=30) as response:
            page = json.load(response)
        yield page["value"]
        url = page.get("@odata.nextLink")


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--config", type=read_json, required=True)
parser.add_argument("--state", type=read_json, default={})
args = parser.parse_args()

emit(type="SCHEMA", stream="orders", schema=SCHEMA, key_properties=["id"], bookmark_properties=["modified"])
for orders in pages(args.config, args.state.get("bookmarks", {}).get("orders", {}).get("modified")):
    for order in orders:
        emit(type="RECORD", stream="orders", record=order)
    # The bookmark follows its records, and comes from them rather than from a clock.
    if orders:
        emit(type="STATE", value={"bookmarks": {"orders": {"modified": orders[-1]["modified"]}}})
