registry: pypi
packages: [airbyte-source-github==2.7.1]
examined:
  - sweep: [empty-object-200, html-200, empty-200]
    check: [bad-200]
    class: documented choice
    why: The CDK's `JsonDecoder` gives `{}` for a body that it cannot parse. The source follows the `Link` header past that page, or ends there if it has none.
  - sweep: [error-404, error-403]
    check: [refused-mid-listing]
    class: documented choice
    why: Its manifest ignores a 404 and a 403, to skip a repository that it cannot read. A comment there accepts that a passing 404 drops rows from a sync that reports success.
