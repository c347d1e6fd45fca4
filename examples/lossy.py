"""A sync client with one common mistake: it resumes from the last tick alone.

    syncproof check --scenario tied-ticks -- python3 examples/lossy.py
"""
import json
import os
import urllib.request

tick, more = -1, True
with open(os.path.join(os.environ["SYNCPROOF_DIR"], "records.jsonl"), "a", encoding="utf-8") as out:
    while more:
        page = json.load(urllib.request.urlopen(f"{os.environ['SYNCPROOF_URL']}/readings?after_tick={tick}"))
        for record in page["records"]:
            out.write(json.dumps(record) + "\n")
            tick = record["tick"]
        more = page["has_more"]
