version: 1
api:
  path: /v2/orders
  paging: { style: link, param: after }
  limit: { param: page_size, default: 50, max: 250 }
  fields: { id: order_no, created: placed_at, modified: updated_at }
  order: { by: modified }
  filters:
    - { param: updated_since, field: updated_at, op: gte }
  auth: { type: header, header: x-api-key }
  rateLimit: retry-after
data: orders.csv
command: node sync.js {url} {dir}/orders.json
output: "{dir}/orders.json"
env:
  SHOP_KEY: example
