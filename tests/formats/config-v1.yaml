# Version 1 of the config, with every key. This file never changes: each later syncproof must open it.
version: 1
preset: github
api:
  limit: { max: 50 }
data: rows.csv
id: number
command: python3 tap.py --config {dir}/config.json --name "two words"
output:
  from: "{dir}/out.db#issues"
  columns: { user.login: user__login }
  ignore: [body]
  tombstone: _deleted_at
  append: true
env:
  API_URL: "{url}"
files:
  "{dir}/config.json": { api_url: "{url}", page_size: 50 }
  "{dir}/note.txt": plain text
setup: createdb {id}
teardown: [dropdb, "{id}"]
scenarios: [baseline, scenarios/mine.yaml]
all: false
seed: 7
timeout: 90
patience: 2.5
maxRestarts: 3
jobs: 2
eventually: true
strict: true
deletes: warn
knownFailures:
  hard-deletes: The API has no way to list them.
