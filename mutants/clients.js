/**
 * The correct clients. `folder` is copied, and `entry` in it is the program. Each of `targets` is a file to change:
 * all of it, or only the functions in `within`. Statements with a name in `except` are left alone: mostly the parts of a
 * library that the client never turns on.
 */
export const CLIENTS = [
  {
    name: 'feed',
    design: 'Python. It follows a feed, appends each page and then saves the cursor.',
    folder: 'examples',
    entry: 'sync.py',
    command: ['python3', 'sync.py'],
    targets: [{ file: 'examples/sync.py' }],
  },
  {
    name: 'singer-tap',
    design: 'Python. A Singer tap with a bookmark by time and no retries.',
    folder: 'examples/singer-tap',
    entry: 'tap.py',
    config: 'syncproof.yaml',
    targets: [{ file: 'examples/singer-tap/tap.py' }],
  },
  {
    name: 'shop',
    design: 'Python. Three streams, with partitions, children and a bookmark for each listing.',
    folder: 'examples/shop',
    entry: 'sync.py',
    config: 'syncproof.yaml',
    sweepRows: 120,
    targets: [{ file: 'examples/shop/sync.py' }],
  },
  {
    name: 'orders',
    design: 'TypeScript. It maps fields, applies deletes, and rewrites its table at the end of a run.',
    folder: 'mutants/clients/orders',
    entry: 'sync.ts',
    config: 'syncproof.yaml',
    sweepRows: 500,
    targets: [{ file: 'mutants/clients/orders/sync.ts' }],
  },
  {
    name: 'tickets',
    design: 'Python. It pages by time and id, and commits each page to SQLite with its position.',
    folder: 'mutants/clients/tickets',
    entry: 'sync.py',
    config: 'syncproof.yaml',
    sweepRows: 400,
    targets: [{ file: 'mutants/clients/tickets/sync.py' }],
  },
  {
    name: 'octokit',
    published: '@octokit/plugin-paginate-rest',
    design: 'JavaScript. A full read along Link headers, with two hooks that make bad pages loud.',
    folder: 'examples/octokit',
    entry: 'cured.js',
    config: 'cured.yaml',
    targets: [
      // Without its baseUrl the client would call GitHub itself.
      { file: 'examples/octokit/cured.js', except: ['out', 'baseUrl'] },
      {
        file: 'node_modules/@octokit/plugin-paginate-rest/dist-bundle/index.js',
        within: ['iterator', 'gather'],
        except: ['total_commits', 'earlyExit', 'route'],
      },
    ],
  },
  {
    name: 'got',
    published: 'got',
    design: 'JavaScript. A full read with `got.paginate`.',
    folder: 'examples/got',
    entry: 'sync.js',
    config: 'syncproof.yaml',
    targets: [
      {
        file: 'node_modules/got/dist/source/create.js',
        within: ['paginateEach'],
        except: ['allItems', 'currentItems', 'countLimit', 'numberOfRequests', 'prefixUrl'],
      },
      { file: 'node_modules/got/dist/source/core/options.js', within: ['transform', 'paginate'] },
    ],
  },
  {
    name: 'slack',
    published: '@slack/web-api',
    design: "JavaScript. A full read with the SDK's `paginate`, by a cursor.",
    folder: 'examples/slack',
    entry: 'sync.js',
    config: 'syncproof.yaml',
    targets: [
      // Without its slackApiUrl the client would call Slack itself.
      { file: 'examples/slack/sync.js', except: ['slackApiUrl', 'Error'] },
      {
        file: 'node_modules/@slack/web-api/dist/WebClient.js',
        within: ['generatePages', 'paginationOptionsForNextPage'],
      },
    ],
  },
  {
    name: 'stripe',
    published: 'stripe',
    design: "JavaScript. A full read with the SDK's auto-pagination, by the last id.",
    folder: 'examples/stripe',
    entry: 'sync.js',
    config: 'syncproof.yaml',
    targets: [
      { file: 'node_modules/stripe/esm/autoPagination.js', within: ['iterate', 'V1ListIterator', 'getLastId'] },
    ],
  },
];
