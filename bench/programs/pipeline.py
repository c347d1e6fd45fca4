"""A dlt pipeline of 20 streams. It adds a byte to the file that its argument names each time that it starts."""
import os
import sys

import dlt
from dlt.sources.rest_api import rest_api_source

with open(sys.argv[1], "a", encoding="utf-8") as starts:
    starts.write(".")

source = rest_api_source({
    "client": {"base_url": os.environ["SYNCPROOF_URL"], "paginator": {"type": "cursor", "cursor_path": "next"}},
    "resource_defaults": {"primary_key": "id", "write_disposition": "replace", "endpoint": {"data_selector": "items"}},
    "resources": ["list" + letter for letter in "abcdefghijklmnopqrst"],
})
warehouse = dlt.destinations.duckdb(os.path.join(os.environ["SYNCPROOF_DIR"], "warehouse.duckdb"))
dlt.pipeline("listings", destination=warehouse, dataset_name="api").run(source)
