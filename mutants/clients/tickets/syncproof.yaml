version: 1
api:
  path: /tickets
  paging: { style: tuple, tuple: [changed_after, id_after] }
  limit: { param: size }
  response: { records: tickets, hasMore: more }
  fields: { modified: changed, deleted: removed }
data: tickets.jsonl
command: python3 sync.py
output: "{dir}/tickets.db#tickets"
