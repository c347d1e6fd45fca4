version: 1
preset: stripe
command: node sync.js {host} {port} {dir}/customers.json
output: "{dir}/customers.json"
env:
  STRIPE_KEY: sk_test_example
knownFailures:
  hard-values: The SDK reads bodies with JSON.parse, which rounds integers above 2^53.
  server-errors: After a retried 5xx the SDK leaves a socket open, which keeps Node running past the timeout.
