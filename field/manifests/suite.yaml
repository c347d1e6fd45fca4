origin: Airbyte's repository on 12 January 2025, as the fork `tiamo2/airbyte` has it at `4c62064`
# A connector that is a Python package may import pendulum.
packages: [airbyte-cdk==7.39.1, pendulum==3.1.0]
seed: 1
count: 100
# The longest that one check of a manifest may take.
seconds: 7000
# Those that can tell one manifest from another. What the CDK does for all alike is in connectors/airbyte-manifest.
scenarios: [one-listing-fails, rate-limit, ties-across-runs, updates-between-runs]
# A failure belongs to the first entry whose connectors, scenarios and kinds, where it names any, include its own.
examined:
  - connectors: [source-bamboo-hr]
    scenarios: [baseline]
    class: real loss
    why: The `end_datetime` of `time_off_requests_stream` is the setting `start_date`. With that setting given, the stream asks for that one day and no later one.
  - connectors: [source-workable]
    scenarios: [baseline]
    class: does not load
    why: Its `$parameters` hand a `field_path` down to a `RequestOption`. This CDK has a key of that name there, and refuses it beside `field_name`.
  - connectors: [source-orb]
    scenarios: [baseline]
    class: real loss
    why: "`credits_ledger_entries` moves `event_id` to `event.id`, and its schema does not declare `event`. A destination that goes by the schema drops it."
  - connectors: [source-close-com]
    scenarios: [baseline]
    class: does not load
    why: One of its `RequestOption` components has no field name, which this CDK refuses.
  - connectors: [source-hellobaton]
    scenarios: [baseline]
    class: does not load
    why: Its spec lists `api_key` twice as required, so the spec is no valid JSON Schema.
  - connectors: [source-marketo]
    scenarios: [baseline]
    class: does not load
    why: It is a Python package whose schemas are found by importing it, and it imports `airbyte_protocol`, which this CDK no longer installs.
  - connectors: [source-marketstack, source-mailchimp]
    scenarios: [one-listing-fails, ties-across-runs]
    class: real loss
    why: When the listing of a parent fails, the CDK makes no more partitions of its child, and still moves the child's global cursor (`ConcurrentPerPartitionCursor.ensure_at_least_one_state_emitted`). The partitions that it never reached start from that cursor in the next attempt, so their older rows are not asked for, or are dropped by `is_client_side_incremental`. The CDK does the same against a plain server, with no syncproof.
  - connectors: [source-pardot]
    scenarios: [ties-across-runs, updates-between-runs]
    class: real loss
    why: Its `datetime_format` ends in the fixed text `-12:00`, and `cursor_datetime_formats` reads that back as a zone. A bookmark in UTC is so saved 12 hours ahead. Syncs in those hours make no request, and later ones start past the rows of those hours, unless the API ignores the zone.
