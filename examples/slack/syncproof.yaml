version: 1
preset: slack
command: node sync.js {url} {dir}/members.json
output: "{dir}/members.json"
env:
  SLACK_TOKEN: example
