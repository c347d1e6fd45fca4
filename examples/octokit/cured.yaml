version: 1
preset: github
command: node cured.js {url} {dir}/issues.json
output: "{dir}/issues.json"
env:
  GITHUB_TOKEN: example
