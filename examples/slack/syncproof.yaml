version: 1
preset: slack
command: node sync.js {url} {dir}/members.json
output: "{dir}/members.json"
env:
  SLACK_TOKEN: example
knownFailures:
  hard-values: The SDK reads bodies with JSON.parse, which rounds integers above 2^53.
