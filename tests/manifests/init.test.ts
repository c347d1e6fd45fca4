import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { manifestOf, withLoadable } from '../../cli/src/check/manifest.js';
import { loadSetup } from '../../cli/src/describe/config/setup.js';
import { openApi } from '../support/api.js';
import { syncproof } from '../support/cli.js';
import { upstream } from '../support/recordings.js';
import { byCursor, incremental, manifestFile, option, stream } from './support.js';

const custom = stream('signed', { requester: { authenticator: { class_name: 'components.Signer' } } });

test('init writes a config that serves the streams, and names those that it leaves out', async () => {
  const file = manifestFile([stream('orders', { retriever: byCursor('{{ response.next }}') }), custom]);
  const cwd = dirname(file);
  // As an editor on Windows saves it.
  writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  const { exitCode, stdout } = await syncproof(['init', '--from', 'manifest.yaml'], { cwd });
  expect(stdout).toContain('for 1 of 2 streams');
  expect(stdout).toContain('signed has custom Python (Signer)');
  expect(exitCode).toBe(0);

  const { api, config } = await loadSetup({ config: join(cwd, 'syncproof.yaml') });
  expect(config.command.slice(0, 3)).toEqual(['source-declarative-manifest', '--manifest-path', 'manifest.yaml']);
  const { body } = await (await openApi(api)).get('/v1/orders', { size: 1 });
  expect(body).toMatchObject({ data: [{ id: 1001 }], next: expect.any(String) });
});

test('init writes nothing where no stream can be simulated', async () => {
  const cwd = dirname(manifestFile([custom]));
  const { exitCode, stderr } = await syncproof(['init', '--from', 'manifest.yaml'], { cwd });
  expect([exitCode, readdirSync(cwd)]).toEqual([2, ['manifest.yaml']]);
  expect(stderr).toContain('signed has custom Python');
});

test('a check gives the CDK a spec, and no custom Python of a stream that is not tested', async () => {
  // The two streams share their schema's properties, which YAML writes as an anchor in the first.
  const file = manifestFile([custom, stream('orders')], { spec: undefined });
  expect(readFileSync(file, 'utf8')).toContain('*a1');
  writeFileSync(join(dirname(file), 'spec.json'), '{"connectionSpecification": {"examples": ["2021-01-25"]}}');
  const cdk = ['cdk', '--manifest-path', file];
  const given = async (tested) =>
    withLoadable(cdk, await manifestOf(cdk), tested, async (command) =>
      parse(readFileSync(command[2], 'utf8'), { version: '1.1' }),
    );
  const { streams, spec } = await given(['orders']);
  expect([streams, spec.connection_specification]).toEqual([[stream('orders')], { examples: ['2021-01-25'] }]);
  expect((await given(['orders', 'signed'])).streams).toHaveLength(2);
});

test('with an account, the real API settles what the manifest leaves unknown', async () => {
  const rows = [5, 4, 3, 2, 1].map((id) => ({ id, updated_at: `2026-03-0${id}T10:00:07Z` }));
  const real = await upstream((request, response) => {
    const since = new URL(request.url, 'http://x').searchParams.get('since');
    response.end(JSON.stringify({ data: rows.filter((it) => Date.parse(it.updated_at) > Date.parse(since)) }));
  });
  const file = manifestFile([
    stream('orders', { incremental_sync: incremental({ start_time_option: option('since') }) }),
  ]);
  const cwd = dirname(file);
  const connector = `
    const say = (message) => console.log(JSON.stringify(message));
    if (process.argv.includes('discover')) say({ type: 'CATALOG', catalog: { streams: [{ name: 'orders' }] } });
    else for (const data of (await (await fetch('${real}/v1/orders?since=2026-01-01T00:00:00Z')).json()).data)
      say({ type: 'RECORD', record: { stream: 'orders', data } });`;
  writeFileSync(join(cwd, 'source.mjs'), connector);
  const init = ['init', '--from', 'manifest.yaml', '--intercept', real];
  expect((await syncproof(init, { cwd })).stderr).toContain('secrets/config.json');
  const { stdout, stderr } = await syncproof([...init, '--', process.execPath, 'source.mjs'], { cwd });
  expect(stdout, stderr).toContain('orders: since is exclusive');
  const written = readFileSync(join(cwd, 'syncproof.yaml'), 'utf8');
  expect(parse(written)).toMatchObject({
    command: expect.arrayContaining(['source-declarative-manifest']),
    api: { filters: [{ param: 'since', op: 'gt' }], order: { direction: 'desc' } },
  });
});
