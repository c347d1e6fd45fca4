version: 1
preset: stripe
command: node sync.js {host} {port} {dir}/customers.json
output: "{dir}/customers.json"
env:
  STRIPE_KEY: sk_test_example
