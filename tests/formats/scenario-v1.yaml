version: 1
name: stored-v1
summary: Every key of format version 1.
promise: Each write gets a tick above all that were served.
weak: false
survivors: [cursor]
cure: Ask again.
rows: 400
source: { pageCap: 30, awkwardCursors: true, resultWindow: 100000 }
trap: split-tie
runs:
  - writes:
      - { insert: 50%, ticks: 2, withhold: { from: 10, count: 5 }, miswrite: { count: 3 } }
      - { insert: 8, hardValues: true }
      - { put: [{ id: own, index: 1 }] }
    faults:
      - { fault: rate-limit, calls: 10000, seconds: 1 }
      - { fault: drop, at: 20%, when: mid-body, times: 2 }
      - { fault: truncate, request: 4, chunked: true }
      - { fault: stall, at: 50%, seconds: 0.05 }
      - { fault: error, every: 7, status: 502, html: true }
      - { fault: bad-200, rate: 0.05, body: html }
      - { fault: split-characters }
  - writes:
      - { release: withheld }
      - { correct: miswritten }
      - { update: 40 }
      - { delete: 5% }
      - { remove: [own] }
      - { insert: page }
    faults:
      - { fault: short-page, at: 10% }
      - { fault: empty-page, at: 40% }
      - { fault: repeat-rows, at: 50% }
      - { fault: throttle, at: 60%, seconds: 1, retryAfter: date }
      - { fault: outage, at: 70% }
      - { fault: kill, at: 80%, afterMs: 5 }
      - { fault: block-output, at: 90% }
      - { fault: write, at: end, writes: [{ update: 2, among: served }] }
