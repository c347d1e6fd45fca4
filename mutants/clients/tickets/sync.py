"""A correct client that keeps its rows and its position in SQLite, and asks for what follows its last time and id."""
import json
import os
import sqlite3
import urllib.parse
import urllib.request

SIZE = 150
db = sqlite3.connect(os.path.join(os.environ["SYNCPROOF_DIR"], "tickets.db"))
db.execute("CREATE TABLE IF NOT EXISTS tickets (id INTEGER PRIMARY KEY, subject TEXT, priority INTEGER, changed TEXT)")
db.execute("CREATE TABLE IF NOT EXISTS position (one INTEGER PRIMARY KEY, changed TEXT, id INTEGER)")


def fetch(position):
    query = {"size": SIZE}
    if position is not None:
        query.update({"changed_after": position[0], "id_after": position[1]})
    url = os.environ["SYNCPROOF_URL"] + "/tickets?" + urllib.parse.urlencode(query)
    with urllib.request.urlopen(url, timeout=30) as answer:
        page = json.load(answer)
    if not isinstance(page["tickets"], list) or not isinstance(page["more"], bool):
        raise ValueError("The answer is no page.")
    return page


def store(ticket):
    if ticket.get("removed"):
        db.execute("DELETE FROM tickets WHERE id = ?", [ticket["id"]])
    else:
        values = [ticket["id"], ticket["subject"], ticket["priority"], ticket["changed"]]
        db.execute("REPLACE INTO tickets VALUES (?, ?, ?, ?)", values)


while True:
    page = fetch(db.execute("SELECT changed, id FROM position").fetchone())
    for ticket in page["tickets"]:
        store(ticket)
    if len(page["tickets"]) > 0:
        last = page["tickets"][-1]
        db.execute("REPLACE INTO position VALUES (1, ?, ?)", [last["changed"], last["id"]])
    db.commit()
    if not page["more"]:
        break
