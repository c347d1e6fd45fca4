version: 1
preset: odata
command: python3 tap.py --config {dir}/config.json --state {state}
output: singer
files:
  "{dir}/config.json": { api_url: "{url}", token: example }
